"""Readings that are planned by hand, and judges whose verdicts a test dictates."""

from types import SimpleNamespace

import pytest

from tomds.selection.cluster import Cluster
from tomds.selection.points import Point, with_antecedents
from tomds.summary.comparison import Comparison
from tomds.summary.composition import compose
from tomds.summary.reader import Reading
from tomds.text.documents import check_documents
from tomds.text.topic import Topic
from tomds.text.words import count_words


@pytest.fixture(scope="session")
def row_of():
    def row_of(cluster, words):
        (row,) = (row for row, sentence in enumerate(cluster.sentences) if words in sentence.text)
        return row

    return row_of


@pytest.fixture(scope="session")
def planned(row_of):
    """A reading whose points are the sentences that hold each of `wanted`, best first.

    `headings` gives those that some of them need. The others need the one that they stand directly under.
    """

    def planned(documents, *wanted, topic=None, headings=()):
        documents = check_documents(documents)
        cluster = Cluster.read(documents)
        rows = [row_of(cluster, words) for words in wanted]
        points = [Point(row, with_antecedents(cluster, [row]), 0.9**rank, 0.9) for rank, row in enumerate(rows)]
        needed = {row_of(cluster, words): dict.fromkeys(parts, 1.0) for words, parts in dict(headings).items()}
        return Reading("ok", Topic.parse(topic), documents, cluster, points, Comparison(list(points)), needed)

    return planned


@pytest.fixture(scope="session")
def within():
    return lambda words: lambda text: count_words(text) <= words


@pytest.fixture(scope="session")
def said(within):
    """A summary's sentences, in lower case and without punctuation."""
    from tomds.text.words import words

    return lambda reading, limit=200, rewrites=None: [
        " ".join(words(claim.text)) for claim in compose(reading, within(limit), rewrites)
    ]


@pytest.fixture(scope="session")
def checker_of():
    """A checker that gives each sentence the support in `scores`, or else full support, and keeps what it is asked."""

    def checker_of(scores=()):
        asked = []

        def support(pairs):
            asked.extend(pairs)
            return [dict(scores).get(sentence, 1.0) for _, sentence in pairs]

        return SimpleNamespace(support=support, asked=asked)

    return checker_of
