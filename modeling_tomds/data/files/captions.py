"""WebVTT and SubRip captions as a transcript, with a paragraph for each turn."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tomds.data.files.document import Piece
from tomds.data.files.markup import BLANK_LINE
from tomds.errors import TomdsError

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,]\d+)?"
TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}.*$", re.M)

_CUE_END = re.compile(r"\n\n|\n[ \t]*\d+[ \t]*\n\Z")  # a line of spaces does not end a cue
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]+([^<>]+)>")
_UNSPOKEN = re.compile(r"<[/\w][^<>]*>|\{\\[^{}]*\}|\[[^\[\]\d]*\](?!:)|♪")  # tags, and sounds such as [Music]
_NAME = r"[A-Z][\w.'’-]*(?:,? [A-Z\d(][\w.'’)-]*){0,3}"
_TURN = re.compile(rf"(?P<change>>>+ ?|- ?(?=[^\W\d]))?(?:\[?(?P<name>{_NAME})\]?:(?: |$))?")
_PAUSE = 3  # seconds
_LONGEST_PARAGRAPH = 80  # words
_LONGEST_REPEAT = 4  # lines


class _Line(NamedTuple):
    second: int
    text: str
    voice: str
    follows_pause: bool


def caption_pieces(text: str) -> Iterator[Piece]:
    lines = list(_lines(text))
    if not lines:
        raise TomdsError("has no timed captions with any text")
    turns = [_TURN.match(line.text) for line in lines]
    names = Counter(turn["name"] for turn in turns if turn and turn["name"])
    speaker, words, is_closed = "", 0, True
    for line, turn in zip(lines, turns, strict=True):
        assert turn  # every part of it is optional
        # One "Warning:" in a whole file is not a speaker.
        name = turn["name"] if turn["name"] and (names.total() > 1 or turn["name"].isupper()) else ""
        spoken = line.text[turn.end() if name else len(turn["change"] or "") :]
        previous, speaker = speaker, line.voice or name or ("" if turn["change"] else speaker)
        is_long = is_closed and (line.follows_pause or words > _LONGEST_PARAGRAPH)
        if not words or speaker != previous or turn["change"] or is_long:
            yield line.second, BLANK_LINE * bool(words) + (f"{speaker}: " if speaker else "") + spoken
            words = 0
        else:
            yield line.second, " " + spoken
        words, is_closed = words + spoken.count(" ") + 1, spoken.endswith((".", "?", "!"))


def _lines(text: str) -> Iterator[_Line]:
    timings = list(TIMING.finditer(text))
    shown: list[tuple[str, str]] = []
    last_end = 0
    for timing, stop in zip(timings, [*(each.start() for each in timings[1:]), len(text)], strict=False):
        start, end = _seconds(timing.groups()[:3]), _seconds(timing.groups()[3:])
        cue = list(_spoken(_CUE_END.split(text[timing.end() : stop], maxsplit=1)[0]))
        follows_pause = start - last_end >= _PAUSE
        for index, (voice, line) in enumerate(_unrepeated([] if start - last_end > 1 else shown, cue)):
            yield _Line(start, line, voice, follows_pause and not index)
        shown, last_end = cue or shown, end


def _spoken(cue: str) -> Iterator[tuple[str, str]]:
    voices_and_texts = ["", *_VOICE.split(cue)]
    for voice, text in zip(voices_and_texts[::2], voices_and_texts[1::2], strict=True):
        lines = (" ".join(line.split()) for line in html.unescape(_UNSPOKEN.sub("", text)).split("\n"))
        yield from ((html.unescape(voice.strip()), line) for line in lines if line)


def _unrepeated(shown: list[tuple[str, str]], cue: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Rolling captions show the last lines again, and live ones show a line again with more words."""
    for count in range(min(len(shown), len(cue), _LONGEST_REPEAT), 0, -1):
        (voice, last), (new_voice, grown) = shown[-1], cue[count - 1]
        if shown[-count:-1] == cue[: count - 1] and voice == new_voice and f"{grown} ".startswith(f"{last} "):
            added = grown[len(last) :].strip()
            return [(voice, added)] * bool(added) + cue[count:]
    return cue


def _seconds(parts: Sequence[str | None]) -> int:
    hours, minutes, seconds = (int(part or 0) for part in parts)
    return 3600 * hours + 60 * minutes + seconds
