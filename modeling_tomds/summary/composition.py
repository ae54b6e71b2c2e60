"""From what the model wrote to a checked, cited summary of whole sentences within the limit."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from tomds.selection.selection import leans_back
from tomds.summary.compression import optional_spans, shortest, without
from tomds.summary.reader import Reading
from tomds.summary.support import Evidence, cite, evidence_of, is_supported, sources
from tomds.text.facts import Facts
from tomds.text.sentences import finished, is_finished, split_sentences


class Claim(NamedTuple):
    text: str
    cited: list[Evidence]
    origin: Literal["written", "replaced"]

    @property
    def rank(self) -> float:
        return min((item.rank for item in self.cited), default=float("inf"))


def compose(reading: Reading, written: str, check: str, fits: Callable[[str], bool]) -> dict[str, Any]:
    """The pipeline's result. `fits` says whether a text is within the caller's limits."""
    claims: list[Claim] = []
    status = reading.status
    if status == "ok":
        evidence = evidence_of(reading)
        claims = list(_checked(written, evidence, check))
        if check == "wording":
            # Each sentence then stands for one that was read: none may be lost, and their order is free.
            covered = {item.sentence for claim in claims for item in claim.cited}
            skipped = [_drafted(item) for item in evidence if item.sentence not in covered]
            claims = _in_source_order(_fitted(claims + skipped, fits))
        else:
            claims = _fitted(claims, fits) or _fitted([_quoted(item) for item in evidence], fits)
        status = "ok" if claims else "limit_too_small"
    used = {passage.source_paragraph: passage.paragraph.document for passage in reading.passages}
    return {
        "summary_text": _joined(claims),
        "status": status,
        "sentences": [
            {
                "text": claim.text,
                "sources": [{"document": s.document, "start": s.start, "end": s.end} for s in sources(claim.cited)],
                "origin": claim.origin,
            }
            for claim in claims
        ],
        "coverage": [
            {"paragraphs": count, "used": list(used.values()).count(document)}
            for document, count in enumerate(reading.paragraph_counts)
        ],
    }


def _checked(written: str, evidence: Sequence[Evidence], check: str) -> Iterator[Claim]:
    """A sentence that fails the check, or was cut off, gives way to the source sentence closest to it."""
    for text in split_sentences(written):
        cited = cite(text, evidence)
        if is_finished(text) and is_supported(text, cited, check):
            yield Claim(text, cited, "written")
        elif cited:
            stated = Facts.of(text).words
            yield _quoted(max(cited, key=lambda item: len(stated & Facts.of(item.sentence.text).words)))


def _quoted(item: Evidence, text: str | None = None) -> Claim:
    return Claim(finished(item.attributed(text)), [item], "replaced")


def _drafted(item: Evidence) -> Claim:
    text = shortest(item)
    return Claim(text, [item], "replaced") if is_supported(text, [item], "wording") else _quoted(item)


def _fitted(claims: Sequence[Claim], fits: Callable[[str], bool]) -> list[Claim]:
    """The best claims that fit, each fact once, in the order written."""
    kept: dict[int, Claim] = {}
    for index in sorted(range(len(claims)), key=lambda index: claims[index].rank):
        facts = Facts.of(claims[index].text)
        said = {place: Facts.of(other.text) for place, other in kept.items()}
        if any(map(facts.repeats, said.values())) or _dangles(claims[index], kept.values()):
            continue
        # A claim takes the place of any that it says in full.
        others = {place: other for place, other in kept.items() if not said[place].is_within(facts)}
        # Only the best claim is worth cutting down to size.
        for claim in [claims[index]] if kept else [claims[index], *_shortened(claims[index])]:
            if fits(_joined([claim for _, claim in sorted({**others, index: claim}.items())])):
                kept = {**others, index: claim}
                break
    return [claim for _, claim in sorted(kept.items())]


def _dangles(claim: Claim, kept: Collection[Claim]) -> bool:
    """Whether it opens with its source's pronoun, while the sentence that the pronoun points to is left out."""
    if not (claim.cited and leans_back(claim.text) and leans_back((source := claim.cited[0]).sentence.text)):
        return False
    if not source.position:  # the source gives no antecedent either, so this is safe only as an opening
        return bool(kept)
    antecedent = source.passage.paragraph.sentences[source.position - 1]
    return all(item.sentence != antecedent for other in kept for item in other.cited)


def _in_source_order(claims: Sequence[Claim]) -> list[Claim]:
    """Documents by their best sentence, each telling its part in its own order."""
    documents = [claim.cited[0].sentence.document for claim in sorted(claims, key=lambda claim: claim.rank)]
    return sorted(claims, key=lambda c: (documents.index(c.cited[0].sentence.document), c.cited[0].sentence.start))


def _shortened(claim: Claim) -> Iterator[Claim]:
    """Its source sentence with ever more of its optional parts left out, the smallest first."""
    for item in claim.cited[:1]:
        spans = sorted(optional_spans(item.passage, item.position), key=lambda span: span[1] - span[0])
        for count in range(len(spans) + 1):
            yield _quoted(item, without(item.sentence.text, spans[:count]))


def _joined(claims: Sequence[Claim]) -> str:
    return " ".join(claim.text for claim in claims)
