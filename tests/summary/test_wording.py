"""A quoted summary of any structured document adds no word and loses none."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomds.summary.checker import Verdict
from tomds.summary.reader import Reader, ReaderFiles
from tomds.summary.summarizer import QuotingSummarizer
from tomds.text.documents import check_documents
from tomds.text.words import words

NOUNS = st.sampled_from(["ferry", "toll", "bridge", "tram", "quay", "permit"])
STATEMENTS = st.builds(
    "{} {} {} {}{}".format,
    st.sampled_from(["The", "Each", "No", "Its"]),
    NOUNS,
    st.sampled_from(["needs", "never needs", "may need", "**must** have"]),
    st.sampled_from(["a lamp", "5 mm bolts", "12 guards", "paint today", "2.5 crowns"]),
    st.sampled_from(["", "", " (except in winter)", ", unless it rains", " [16]"]),
)
HEADINGS = st.sampled_from(["Myths", "Facts", "Against", "Before the trip", "Not covered", "Fees"])
LEAD_INS = st.sampled_from(["Do not assume:", "Check that:", "These claims are false:"])
QUESTIONS = NOUNS.map("Is the {} safe?".format)
COLUMNS = ["Part", "Rule"]


@st.composite
def parts(draw):
    kind = draw(st.sampled_from(["prose", "list", "table", "faq"]))
    lines = draw(st.lists(STATEMENTS, min_size=1, max_size=3))
    heading = draw(st.just("") | st.builds("{} {}\n\n".format, st.sampled_from(["##", "###"]), HEADINGS))
    if kind == "prose":
        return heading + " ".join(f"{line}." for line in lines)
    if kind == "faq":
        return f"{heading}Q: {draw(QUESTIONS)}\nA: " + " ".join(f"{line}." for line in lines)
    if kind == "list":
        markers = st.sampled_from(["- ", "- ", "  - "])
        return heading + "\n".join([draw(LEAD_INS), *(draw(markers) + line for line in lines)])
    rows = [COLUMNS, ["---"] * 2, *([draw(NOUNS), line] for line in lines)]
    return f"{heading}{draw(LEAD_INS)}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows)


TURNS = st.builds(
    "{}: {}".format,
    st.sampled_from(["Ann", "Ben", "Eve"]),
    STATEMENTS.map("{}.".format) | QUESTIONS | st.sampled_from(["No.", "Yes, I think so."]),
)
TEXTS = st.lists(parts(), min_size=1, max_size=4).map("\n\n".join) | st.lists(TURNS, min_size=3, max_size=7).map(
    "\n".join
)
RECORDS = st.fixed_dictionaries(
    {
        "text": TEXTS,
        "title": st.sampled_from(["", "Harbour rules"]),
        "date": st.sampled_from(["", "2023-01-05", "2024-04-18"]),
    }
)


@pytest.fixture(scope="module")
def summarize(tiny_reader):
    """It wants some headings and not others, and finds conflicts, so that every kind of opening occurs."""
    reader = Reader(ReaderFiles(**tiny_reader), "float32")
    reader.selector.heading.forward = lambda pooled: 10 * (1000 * pooled[:, :1]).sin()
    reader.checker.compare = lambda pairs: [Verdict(len(first + second) % 7 == 0, 0, 0) for first, second in pairs]
    return QuotingSummarizer(reader)


def span_words(documents, source):
    """A table row is read with its column names, which are its context."""
    span = re.sub(r"\[\d+\]", "", documents[source["document"]]["text"][source["start"] : source["end"]])
    if span.startswith("|"):
        span = " ".join(f"{name} {cell}" for name, cell in zip(COLUMNS, span.strip("|").split("|"), strict=True))
    return words(span)


def is_in_order(some, whole):
    rest = iter(whole)
    return all(word in rest for word in some)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(RECORDS, min_size=1, max_size=3), st.none() | NOUNS, st.sampled_from([15, 40, 150]))
def test_every_word_is_from_a_cited_span_or_its_context_and_none_is_lost(summarize, documents, topic, limit):
    (result,) = summarize({"documents": documents, "topic": topic}, max_words=limit)
    assert json.loads(json.dumps(result)) == result
    assert len(result["summary_text"].split()) <= limit
    assert result["sentences"] or limit < 150
    disputed = [source for conflict in result["conflicts"] for source in conflict["sources"]]
    for sentence in result["sentences"]:
        first = sentence["sources"][0]
        assert {(each["document"], each["context"]) for each in sentence["sources"]} == {
            (first["document"], first["context"])
        }
        quoted = [word for source in sentence["sources"] for word in span_words(documents, source)]
        found = words(sentence["text"])
        opening = found[: len(found) - len(quoted)]
        assert found[len(opening) :] == quoted
        if first in disputed and opening[:1] in (["latest"], ["earlier"]):
            del opening[0]
        # The date goes in front, and so before a title that the context has first.
        date = words(documents[first["document"]]["date"])
        assert is_in_order(opening[len(date) :] if opening[: len(date)] == date else opening, words(first["context"]))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(RECORDS, min_size=1, max_size=3), st.sampled_from([15, 40, 150]))
def test_each_sentence_stands_under_its_own_lead_in_question_and_speaker(summarize, documents, limit):
    (result,) = summarize({"documents": documents}, max_words=limit)
    cluster = summarize.reader.cluster(check_documents(documents))
    contexts = {(each.document, each.start): each.context for each in cluster.sentences}
    standing, told = [], []
    for sentence in result["sentences"]:
        first = sentence["sources"][0]
        context, found = contexts[first["document"], first["start"]], words(sentence["text"])
        opening = found[: len(found) - sum(len(span_words(documents, source)) for source in sentence["sources"])]
        standing, told = opening or standing, told + opening
        assert is_in_order(words(context.lead_in), opening)
        assert is_in_order(words(context.speaker), standing)
        assert is_in_order(words(context.question), told)
