"""Citing and checking a text that was written all at once: by a model such as the paper's, or by anyone else."""

from collections.abc import Sequence

from tomds.selection.cluster import Cluster
from tomds.summary.checker import Checker
from tomds.summary.citing import cite, evidence, supports
from tomds.summary.composition import Claim, Fits, compose
from tomds.summary.quoting import Introductions
from tomds.summary.reader import Reading
from tomds.text.facts import Facts
from tomds.text.pronouns import leans_back
from tomds.text.sentences import finished, is_finished, split_sentences


def traced(text: str, cluster: Cluster, rows: Sequence[int] | None, checker: Checker | None) -> list[Claim]:
    """Each sentence with its sources among `rows`, or in the whole cluster, and with its support if it is checked."""
    cited = [(sentence, cite(sentence, cluster, rows)) for sentence in split_sentences(text)]
    pairs = [(evidence(cluster, sources), sentence) for sentence, sources in cited]
    scores = supports(checker, pairs) if checker else [None] * len(pairs)
    return [Claim(*each, "written", score) for each, score in zip(cited, scores, strict=True)]


def mended(reading: Reading, written: Sequence[Claim], least_support: float, fits: Fits) -> list[Claim]:
    """A sentence that fails the check, or was cut off, gives way to the source sentence closest to it."""
    claims = []
    for claim in written:
        if is_finished(claim.text) and (claim.support is None or claim.support >= least_support):
            claims.append(claim)
        elif claim.rows:
            claims.append(_quoted(reading, cite(claim.text, reading.cluster, claim.rows), claim.text))
    ranks = {row: rank for rank, point in reversed(list(enumerate(reading.evidence))) for row in point.rows}
    turns: list[float] = []  # a sentence that opens with a pronoun is weighed after the one before it
    for claim in claims:
        rank = min(map(ranks.__getitem__, claim.rows), default=1e9)
        turns.append(max(rank, turns[-1]) if turns and _leans_back(reading, claim) else rank)
    kept: dict[int, Claim] = {}
    for place, claim in sorted(enumerate(claims), key=lambda item: turns[item[0]]):
        is_repeat = any(Facts.of(claim.text).repeats(Facts.of(other.text)) for other in kept.values())
        dangles = place and _leans_back(reading, claim) and not _follows_its_antecedent(claim, kept.get(place - 1))
        together = dict(sorted({**kept, place: claim}.items()))
        if not (is_repeat or dangles) and fits(" ".join(each.text for each in together.values())):
            kept = together
    return list(kept.values()) or [claim._replace(origin="replaced") for claim in compose(reading, fits)]


def _quoted(reading: Reading, rows: Sequence[int], text: str) -> Claim:
    sentences, stated = reading.cluster.sentences, Facts.of(text).words
    row = max(rows, key=lambda row: len(stated & Facts.of(sentences[row].text).words))
    opening = Introductions().before(sentences[row], sentences[row].text, reading.headings.get(row))
    return Claim(opening + finished(sentences[row].text), (row,), "replaced", 1.0)


def _leans_back(reading: Reading, claim: Claim) -> bool:
    """A quotation may have a heading in front of its pronoun."""
    return leans_back(claim.text if claim.origin == "written" else reading.cluster.sentences[claim.rows[0]].text)


def _follows_its_antecedent(claim: Claim, previous: Claim | None) -> bool:
    return previous is not None and (claim.origin == "written" or claim.rows[0] - 1 in previous.rows)
