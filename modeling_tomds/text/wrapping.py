"""Hard wraps: which line carries on from the one before, and how the two are joined."""

import re
from collections.abc import Container, Sequence
from functools import cached_property
from itertools import pairwise

from tomds.text.lines import Line
from tomds.text.markup import Traced, clean, joined
from tomds.text.sentences import is_finished
from tomds.text.words import words

_LABEL = re.compile(r"[\[(]?\d\d?:\d\d\S{0,5} (?:\S+ ){0,3}\S+:|\**[A-Z][\w.'-]*(?: [A-Z\d(\[]\S*){0,3}:\**(?: |$)")
_NARROWEST, _USUAL, _WIDEST = 30, 55, 160  # columns
_LINKING = frozenset("a an and as at by for from in is not of on or than that the to was with".split())  # noqa: SIM905


class Wrapping:
    """How one document is wrapped. `lexicon` helps to tell "recon-/structed" from "cable-/stayed"."""

    def __init__(self, lines: Sequence[Line], lexicon: Container[str]) -> None:
        self.lines, self.lexicon = lines, lexicon
        pairs = [(a.text, b.text) for a, b in pairwise(lines) if not b.after_blank and not _LABEL.match(b.text)]
        self.width = _width([line.text for line in lines], pairs)
        # In proportional type, as from a PDF, many full lines have fewer characters than would have fitted.
        broken = [_reach(a, b) for a, b in pairs if self.width and _breaks_mid_sentence(a, b)]
        self.proportional = sum(reach <= self.width for reach in broken) > len(broken) / 5

    def is_full(self, line: str, following: str) -> bool:
        """Whether the line ends in mid-sentence for want of room."""
        return 0 < self.width < _reach(line, following) and not is_finished(line) and line[-1] not in ":;"

    def continues(self, paragraph: Sequence[Line], following: Line) -> bool:
        first, line, text = paragraph[0].text, paragraph[-1].text, following.text
        if following.depth != paragraph[-1].depth:
            return False
        if following.after_blank:
            return len(line) >= 30 and first[0].isupper() and text[0].islower() and _is_open(line)
        if _LABEL.match(text):
            return self.is_full(line, text) and not _LABEL.match(first)
        if line[-1] == ":":
            return False
        if not self.width:
            # Notes and unmarked items that all start in lower case are not one sentence.
            is_note = first[0].islower() and len(line) < _USUAL
            return _is_open(line) and (_dangles(line) or (text[0].islower() and not is_note))
        reach = _reach(line, text)
        if is_finished(line):
            return reach > self.width or text[0].islower() or (self.proportional and reach > 0.85 * self.width)
        return reach > 0.8 * self.width or _dangles(line) or (text[0].islower() and not first[0].islower())

    def unwrapped(self, lines: Sequence[Line]) -> Traced:
        parts = []
        for line, following in pairwise(lines):
            if line.text.endswith(("-", "\u2010")) and line.text[-2:-1].strip():
                parts.append(line.traced if self._keeps_hyphen(line.text, following.text) else line.traced.cut(0, -1))
            else:
                parts += [line.traced] if line.text.endswith("\xad") else [line.traced, Traced(" ", [line.end])]
        return joined([*parts, lines[-1].traced])

    @cached_property
    def _unbroken_words(self) -> set[str]:
        unbroken = re.sub(r"(?<!\w)\w++-\n\w+", " ", "\n".join(line.text for line in self.lines))
        return set(words(clean(unbroken)))

    def _knows(self, word: str) -> bool:
        return word in self.lexicon or word in self._unbroken_words

    def _keeps_hyphen(self, line: str, following: str) -> bool:
        before, after = words(clean(line[-40:])), words(clean(following[:40]))
        if not (before and after and following[0].islower() and line[-2].isalpha()):
            return True
        return not self._knows(before[-1] + after[0]) and self._knows(before[-1]) and self._knows(after[0])


def _width(lines: list[str], pairs: list[tuple[str, str]]) -> int:
    """The column at which the lines were wrapped, or 0."""
    lengths = sorted(map(len, lines))
    # One long URL must not hide the wrapping.
    if not lengths or not _NARROWEST <= (typical := lengths[int(0.9 * len(lengths))]) <= _WIDEST:
        return 0
    width = max(length for length in lengths if length <= 1.25 * typical)
    if sum(len(line) > width and line.count(" ") > 8 for line in lines) > len(lines) / 50:
        return 0
    is_prose = width >= _USUAL and any(map(is_finished, lines))
    full = [(a, b) for a, b in pairs if _reach(a, b) > 0.85 * width and a[-1] != ":" and b[0] not in "-*•"]
    broken = sum(_breaks_mid_sentence(a, b) or (is_prose and not is_finished(a)) for a, b in full)
    return width if broken and broken >= len(full) / 3 else 0


def _reach(line: str, following: str) -> int:
    """How long the line would have been with the next word on it."""
    return len(line) + 1 + len(following.partition(" ")[0])


def _is_open(line: str) -> bool:
    return not is_finished(line) and line[-1] != ":"


def _dangles(line: str) -> bool:
    """Whether the line cannot end where it does."""
    return line[-1] in "-\xad" or (len(line) >= _NARROWEST and (line[-1] == "," or line.rpartition(" ")[2] in _LINKING))


def _breaks_mid_sentence(line: str, following: str) -> bool:
    return _is_open(line) and (following[0].islower() or _dangles(line))
