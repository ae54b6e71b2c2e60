"""From a plan, and whatever of the writer's work passed the check, to whole sentences within the limit."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tomds.result import Origin
from tomds.selection.points import Point, with_antecedents
from tomds.summary.citing import MOST_SOURCES
from tomds.summary.ordering import arranged
from tomds.summary.quoting import Introductions, as_opening
from tomds.summary.reader import Reading
from tomds.text.sentences import finished
from tomds.text.words import count_words

Fits = Callable[[str], bool]  # whether a text is within the caller's limits
Group = tuple[int, ...]  # the rows behind one summary sentence

_DANGLING = re.compile(r"[,;] (?:and|or)\.$")  # as an item ends whose list goes on


class Claim(NamedTuple):
    text: str
    rows: Group  # what it cites
    origin: Origin
    support: float | None


class Rewrites(NamedTuple):
    """The rungs of the ladder: a fused sentence, else a light edit, else the quotation."""

    fused: dict[Group, Claim]
    edited: dict[int, Claim]


def compose(reading: Reading, fits: Fits, rewrites: Rewrites | None = None) -> list[Claim]:
    points = fitted(reading, fits, rewrites)
    if rewrites is not None:
        # Rewriting may cost the least of the points that would fit as quotations, but none of the others.
        quoted = fitted(reading, fits)
        if any(point not in points for point in quoted[: len(quoted) - len(quoted) // 4]):
            points, rewrites = quoted, _affordable(reading, quoted, fits, rewrites)
    return _claims(reading, points, rewrites)


def _affordable(reading: Reading, points: Sequence[Point], fits: Fits, rewrites: Rewrites) -> Rewrites:
    """The edits that still let these points fit, those that add least first."""
    kept: dict[int, Claim] = {}
    for row in sorted(
        rewrites.edited, key=lambda row: count_words(rewrites.edited[row].text) - reading.cluster.lengths[row]
    ):
        more = kept | {row: rewrites.edited[row]}
        kept = more if fits(_text(reading, points, Rewrites({}, more))) else kept
    return Rewrites({}, kept)


def fitted(reading: Reading, fits: Fits, rewrites: Rewrites | None = None) -> list[Point]:
    """The best points that fit. Those that one fused sentence says are tried together."""
    kept: list[Point] = []
    for point in reading.points:
        groups = [set(group) for group in (rewrites.fused if rewrites else ()) if point.row in group]
        partners = [[other for other in reading.points if other.row in group] for group in groups]
        for added in [*partners, [point], *_latest_alone(reading, point)]:
            points = [*kept, *(each for each in added if each not in kept)]
            if fits(_text(reading, points, rewrites)):
                kept = points
                break
    # Where the limit is too tight for any point of the plan, a lesser one is better than nothing.
    return kept or [each for each in reading.evidence if fits(_text(reading, [each], rewrites))][:1]


def _text(reading: Reading, points: Sequence[Point], rewrites: Rewrites | None) -> str:
    return " ".join(claim.text for claim in _claims(reading, points, rewrites))


def _latest_alone(reading: Reading, point: Point) -> Iterator[list[Point]]:
    """Where a dispute's versions do not all fit, the latest is better than none."""
    for rows, has_latest in reading.comparison.disputes:
        if has_latest and point.row in rows:
            yield [replace(point, row=rows[0], rows=with_antecedents(reading.cluster, rows[:1]))]


def groups_of(reading: Reading, points: Sequence[Point]) -> list[Group]:
    """The rows of these points in a summary's order, joined wherever the planner expects one sentence to say both."""
    if not points:
        return []
    joins = {point.row: point.joins for point in reading.points}
    disputed = {row for dispute in reading.comparison.disputes for row in dispute.rows}
    groups: list[list[int]] = []
    for row in arranged(reading.cluster, points, reading.comparison.disputes):
        last = groups[-1] if groups else []
        is_needed = any(row in point.rows and not set(last).isdisjoint(point.rows) for point in points)
        belongs = is_needed or any(joins.get(row, {}).get(member, 0) > 0.5 for member in last)
        if not belongs or len(last) == MOST_SOURCES or not disputed.isdisjoint([row, *last]):
            groups.append([])
        groups[-1].append(row)
    return [tuple(sorted(group)) for group in groups]


def _claims(reading: Reading, points: Sequence[Point], rewrites: Rewrites | None) -> list[Claim]:
    if not points:
        return []
    sentences, disputes = reading.cluster.sentences, reading.comparison.disputes
    rows, paragraphs = arranged(reading.cluster, points, disputes), reading.cluster.paragraph_of
    versions = {row: "Earlier" if row != d.rows[0] else "Latest" for d in disputes if d.has_latest for row in d.rows}
    introductions = Introductions(mixes_dates=len({sentences[row].context.date for row in rows} - {""}) > 1)
    claims: list[Claim] = []
    for row, claim in _rungs(reading, rows, rewrites):
        sentence = sentences[row]
        opening = introductions.before(sentence, claim.text, reading.headings.get(row), versions.get(row, ""))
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
            claims.append(claim._replace(text=opening + finished(claim.text)))
    return [claim._replace(text=_DANGLING.sub(".", claim.text)) for claim in claims]


def _rungs(reading: Reading, rows: list[int], rewrites: Rewrites | None) -> Iterator[tuple[int, Claim]]:
    """The highest rung that each row has reached, with the row whose context introduces it."""
    sentences, left = reading.cluster.sentences, set(rows)
    fused, edited = rewrites or ({}, {})
    for row in rows:
        if row in left:
            quoted = Claim(sentences[row].text, (row,), "quoted" if rewrites is None else "replaced", 1.0)
            group = next((group for group in fused if row in group and left.issuperset(group)), None)
            claim = fused[group] if group else edited.get(row, quoted)
            left.difference_update(group or [row])
            yield row, claim
