"""Tables with one document a row: which column holds the text, and the other columns as its context."""

import re
from collections.abc import Iterator, Sequence

from tomds.data.files.document import FileText
from tomds.data.files.markup import one_line
from tomds.data.files.metadata import LONGEST_TITLE
from tomds.data.row_formats import UNNAMED, find_column, is_figure
from tomds.errors import MissingColumn, OptionError, TomdsError
from tomds.text.dates import parse_date

TEXT_COLUMNS = ("text", "content", "body", "document", "article")

Records = Sequence[tuple[int, dict[str, str]]]

_PROSE_NAME = re.compile(r"(?:\w+ )?(?:text|body|review|comment|feedback|message|answer|response)s?")
_DATE_NAME = re.compile(
    r"(?:(?:review|comment|post|publication) )?date|timestamp"
    r"|(?:date )?(?:creat|publish|post|submitt)ed(?: at| on| date)?"
)
_SENTENCE_END = re.compile(r"\w[.!?](?:\W|$)")
_TIE = 0.6  # of the leading column's words
_ADVICE = "name the one that holds the text with"


def text_column(names: Sequence[str], records: Records, wanted: str | None) -> str | None:
    """None if no column holds prose."""
    if wanted:
        if (name := find_column(names, [wanted])) is None:
            raise MissingColumn(f"has no column {wanted!r} (it has {_listed(names)})", "column", _ADVICE)
        return _only(name, names)
    columns: dict[str, list[str]] = {name: [] for name in names}
    for name, value in (pair for _, fields in records for pair in fields.items() if pair[1].strip()):
        columns[name].append(value)
    words = {name: sum(len(value.split()) for value in values) for name, values in columns.items()}
    prose = [name for name in names if _is_prose(name, columns[name], words[name], len(records))]
    usual = find_column(prose, TEXT_COLUMNS) or (None if prose else find_column(names, TEXT_COLUMNS[:1]))
    if usual or not prose:
        return usual and _only(usual, names)
    most = max(words[name] for name in prose)
    leading = [name for name in prose if words[name] >= _TIE * most]
    leading = [name for name in leading if _PROSE_NAME.fullmatch(_words_of(name))] or leading
    if len(leading) > 1:
        raise OptionError(f"has text in several columns ({_listed(leading)})", "column", "name the one to read with")
    return leading[0]


def row_documents(file: str, records: Records, column: str) -> Iterator[FileText]:
    """A value that is too long for the title follows the text, under its column's name."""
    for number, fields in records:
        if (text := fields.get(column, "")).strip():
            others = {name: value.strip() for name, value in fields.items() if name != column and value.strip()}
            date = _take_date(others)
            title = _take_title(others)
            rest = (f"\n\n# {name}\n\n{value}" for name, value in others.items() if _SENTENCE_END.search(value))
            yield FileText.join(file, "row", [(number, text + "".join(rest))], title, date)


def _is_prose(name: str, values: list[str], words: int, rows: int) -> bool:
    if _PROSE_NAME.fullmatch(_words_of(name)) or _words_of(name) in TEXT_COLUMNS:
        return words >= 2 * len(values) > 0
    sentences = sum(bool(_SENTENCE_END.search(value)) for value in values)
    is_filled = 2 * len(values) > rows  # or most rows would be lost
    return is_filled and words >= (4 if 3 * sentences >= len(values) else 15) * len(values)


def _only(name: str, names: Sequence[str]) -> str:
    if find_column(names, [f"{name} (2)"]):
        raise TomdsError(f"has more than one column named {name.lower()!r}; rename all but the one to read")
    return name


def _take_date(fields: dict[str, str]) -> str:
    names = [name for name in fields if _DATE_NAME.fullmatch(_words_of(name))]
    if len(names) == 1 and (date := parse_date(fields[names[0]])):
        del fields[names[0]]
        return date
    return ""


def _take_title(fields: dict[str, str]) -> str:
    """Whole values only, since a cut could change one. Short words come first, as they say what a row is about."""
    labels = {name: one_line(value if _is_bare(name) else f"{name}: {value}") for name, value in fields.items()}
    room, kept = LONGEST_TITLE + 2, set()
    for name in sorted(labels, key=lambda name: (is_figure(fields[name]), len(labels[name]))):
        if len(labels[name]) + 2 <= room:
            room -= len(labels[name]) + 2
            kept.add(name)
            del fields[name]
    return "; ".join(label for name, label in labels.items() if name in kept)


def _is_bare(name: str) -> bool:
    return name.lower() == "title" or name.startswith(UNNAMED)


def _words_of(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12]) or "none"
