"""From a plan, and whatever of the writer's work passed the check, to whole sentences within the limit."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tomds.result import Origin
from tomds.selection.points import Point, with_antecedents
from tomds.summary.headings import vital_headings
from tomds.summary.ordering import arranged
from tomds.summary.quoting import Introductions, as_opening, shared_parts
from tomds.summary.reader import Reading
from tomds.text.pronouns import is_personal, leans_back
from tomds.text.sentences import finished

Fits = Callable[[str], bool]  # whether a text is within the caller's limits
Group = tuple[int, ...]  # the rows behind one summary sentence

_DANGLING = re.compile(r"[,;] (?:and|or)\.$")  # as an item ends whose list goes on


class Claim(NamedTuple):
    text: str
    rows: Group  # what it cites
    origin: Origin
    support: float | None


Rewrites = dict[Group, Claim]  # what stands of the writer's work


def compose(reading: Reading, fits: Fits, rewrites: Rewrites | None = None) -> list[Claim]:
    return _claims(reading, *_fitted(reading, fits, rewrites))


def fitted(reading: Reading, fits: Fits) -> list[Point]:
    """The best points that fit as quotations."""
    return _fitted(reading, fits, None)[0]


def _fitted(reading: Reading, fits: Fits, rewrites: Rewrites | None) -> tuple[list[Point], Rewrites | None]:
    """The best points that fit, and the rewrites that let them. Those that one sentence says are tried together."""
    wanted = [_self_contained(reading, point, rewrites or {}) for point in reading.points]
    kept: list[Point] = []
    for point, whole in zip(wanted, reading.points, strict=True):
        groups = [group for group in rewrites or () if point.row in group]
        choices = [([other for other in wanted if other.row in group], rewrites) for group in groups]
        choices += [([point], rewrites)]
        if groups and not any(point.row in each.rows for each in kept):  # its quotation may be the shorter
            choices += [([whole], {group: claim for group, claim in (rewrites or {}).items() if group not in groups})]
        for added, used in [*choices, *((each, rewrites) for each in _latest_alone(reading, point))]:
            points = [*kept, *(each for each in added if each not in kept)]
            if fits(_text(reading, points, used)):
                kept, rewrites = points, used
                break
    # Where the limit is too tight for any point of the plan, a lesser one is better than nothing.
    return kept or [each for each in reading.evidence if fits(_text(reading, [each], rewrites))][:1], rewrites


def _self_contained(reading: Reading, point: Point, rewrites: Rewrites) -> Point:
    """Once its sentence names what a pronoun stood for, the sentence that gave the name need not be said."""
    claim = rewrites.get((point.row,))
    if claim is None or len(claim.rows) == 1 or leans_back(claim.text) or reading.comparison.is_disputed(point.rows):
        return point
    return replace(point, rows=tuple(row for row in point.rows if not claim.rows[0] <= row < point.row))


def _text(reading: Reading, points: Sequence[Point], rewrites: Rewrites | None) -> str:
    return " ".join(claim.text for claim in _claims(reading, points, rewrites))


def _latest_alone(reading: Reading, point: Point) -> Iterator[list[Point]]:
    """Where a dispute's versions do not all fit, the latest is better than none."""
    for rows, has_latest in reading.comparison.disputes:
        if has_latest and point.row in rows:
            yield [replace(point, row=rows[0], rows=with_antecedents(reading.cluster, rows[:1]))]


def _claims(reading: Reading, points: Sequence[Point], rewrites: Rewrites | None) -> list[Claim]:
    if not points:
        return []
    sentences, disputes = reading.cluster.sentences, reading.comparison.disputes
    rows, paragraphs = arranged(reading.cluster, points, disputes), reading.cluster.paragraph_of
    versions = {row: "Earlier" if row != d.rows[0] else "Latest" for d in disputes if d.has_latest for row in d.rows}
    introductions = Introductions(mixes_dates=len({sentences[row].context.date for row in rows} - {""}) > 1)
    mixes_documents = len({sentences[row].document for row in rows}) > 1
    claims: list[Claim] = []
    unsaid: set[str] = set()  # headings that the writer went without, which would puzzle a reader if they came late
    for row, claim in _rungs(reading, rows, rewrites):
        sentence = sentences[row]
        needed = reading.headings.get(row)
        unsaid &= shared_parts(introductions.latest, sentence)
        if needed and claim in (rewrites or {}).values():
            unsaid |= needed.keys() - vital_headings(needed)
        headings = needed and [heading for heading in needed if heading not in unsaid]
        opening = introductions.before(sentence, claim.text, headings, versions.get(row, ""))
        last = claims[-1] if claims else None
        # An item must not stand as a sentence of its own, away from a lead-in such as "Do not".
        is_quoted_item = claim.text == sentence.text and sentence.context.lead_in and not opening
        if last and is_quoted_item and last.text.rstrip(".;,").endswith(sentences[last.rows[-1]].text.rstrip(".;,")):
            joint = " / " if sentence.form == "row" else "; "  # a row's own cells are parted by semicolons
            joint = " " if _DANGLING.search(last.text) else joint
            is_same_item = sentence.form != "row" and paragraphs[row] == paragraphs[last.rows[-1]]
            text = (f"{last.text} " if is_same_item else last.text.rstrip(".;,") + joint) + finished(claim.text)
            claims[-1] = last._replace(text=text, rows=(*last.rows, row))
        else:
            opening = opening or (as_opening(sentence.context.lead_in) if is_quoted_item else "")
            # Without the marks, several people's "I" would read as one story.
            is_voice = mixes_documents and is_personal(claim.text) and not (sentence.context.speaker or is_quoted_item)
            claims.append(claim._replace(text=opening + ("“{}”" if is_voice else "{}").format(finished(claim.text))))
    return [claim._replace(text=_DANGLING.sub(".", claim.text)) for claim in claims]


def _rungs(reading: Reading, rows: list[int], rewrites: Rewrites | None) -> Iterator[tuple[int, Claim]]:
    """The highest rung that each row has reached, with the row whose context introduces it."""
    sentences, left = reading.cluster.sentences, set(rows)
    for row in rows:
        if row in left:
            quoted = Claim(sentences[row].text, (row,), "quoted" if rewrites is None else "replaced", 1.0)
            groups = [group for group in rewrites or () if row in group and left.issuperset(group)]
            group = max(groups, key=len, default=(row,))
            left.difference_update(group)
            yield row, (rewrites or {}).get(group, quoted)
