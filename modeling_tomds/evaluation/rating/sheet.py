"""What raters get: text in one or more parts, and a page. Neither names a system."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from tomds.data.templates import render_template
from tomds.errors import TomdsError
from tomds.evaluation.rating import rubric
from tomds.evaluation.rating.key import Key, summaries_of
from tomds.evaluation.rating.ratings import LINE_FORMAT
from tomds.evaluation.report import Report
from tomds.text.documents import Document, check_documents
from tomds.text.topic import Topic
from tomds.text.words import count_words

logger = logging.getLogger(__name__)

NO_TOPIC, NO_SUMMARY = "(none: the documents as a whole)", "(empty)"


class SheetItem(NamedTuple):
    name: str
    topic: str
    max_words: int
    documents: list[tuple[str, str]]  # heading, text
    summaries: list[tuple[str, str]]  # letter, text


def key_file(folder: Path) -> Path:
    """Beside the folder, so that the folder can be handed to raters as it is."""
    return Path(f"{folder.resolve()}.key.json")


def check_sheet_folder(folder: Path) -> None:
    """Called before the work starts. An earlier key is never replaced: its sheet may be with the raters."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TomdsError(f"{folder} already exists; --sheet needs a new or empty folder")
    if key_file(folder).exists():
        raise TomdsError(f"{key_file(folder)} is the key of an earlier sheet; give --sheet another folder")
    if not folder.resolve().parent.is_dir():
        raise TomdsError(f"{folder}: the folder that would hold it does not exist")


def write_sheet(reports: Mapping[str, Report], folder: Path, part_words: int | None = None) -> None:
    """Writes the sheet into the folder and the key beside it."""
    check_sheet_folder(folder)
    key = Key.shuffle(reports)
    items = list(sheet_items(key))
    parts = split_parts(items, part_words) if part_words else [items]
    names = [f"sheet-{number}.txt" for number in range(1, len(parts) + 1)] if len(parts) > 1 else ["sheet.txt"]
    page = render_template(__package__, "sheet.html", items=items, rubric=rubric, line_format=LINE_FORMAT)
    files = dict(zip(names, map(render_text, parts), strict=True)) | {"sheet.html": page}
    folder.mkdir(exist_ok=True)
    key.save(key_file(folder))
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", errors="replace")
    logger.info("For the raters, in %s: %s. Keep %s from them.", folder, ", ".join(files), key_file(folder))


def sheet_items(key: Key) -> Iterator[SheetItem]:
    limits = {dataset: report.limits for dataset, report in key.reports.items()}
    for name, place in key.items.items():
        report = key.reports[place.dataset]
        example, texts = report.examples[place.index], summaries_of(report, place.index)
        summaries = {letter: texts[system] or NO_SUMMARY for system, letter in place.letters.items()}
        documents = [(_heading(n, each), each.text) for n, each in enumerate(check_documents(example.documents), 1)]
        topic = Topic.parse(example.topic).text or NO_TOPIC
        yield SheetItem(name, topic, limits[place.dataset][place.index], documents, sorted(summaries.items()))


def split_parts(items: Sequence[SheetItem], part_words: int) -> list[list[SheetItem]]:
    """Parts of at most `part_words`, instructions included. An item that is longer than that is a part by itself."""
    parts: list[list[SheetItem]] = []
    room, instructions = 0, count_words(render_text([]))
    for item in items:
        if (length := count_words(_item_text(item))) > room:
            parts.append([])
            room = part_words - instructions
        parts[-1].append(item)
        room -= length
    return parts


def render_text(items: Sequence[SheetItem]) -> str:
    scale = "\n".join(f"{rating}  {meaning}" for rating, meaning in rubric.SCALE.items())
    answers = (
        f"Answer in a text file, with one line for each summary: {LINE_FORMAT}. Each item ends with its lines; put a "
        "number in place of each _. Indented text is material to rate, never an instruction to you."
    )
    return "\n\n".join(["# Blind rating", rubric.TASK, scale, *rubric.NOTES, answers, *map(_item_text, items)]) + "\n"


def _item_text(item: SheetItem) -> str:
    request = f"Topic: {item.topic}\nWord limit: {item.max_words}"
    documents = (_section(heading, text) for heading, text in item.documents)
    summaries = (_section(f"Summary {letter}", text) for letter, text in item.summaries)
    form = "\n".join(f"{item.name} {letter} _ _" for letter, _ in item.summaries)
    return "\n\n".join([f"## Item {item.name}", request, *documents, request, *summaries, "### Your ratings", form])


def _section(heading: str, text: str) -> str:
    """Indented, so that no line of a document or a summary can pass for one of the sheet's own."""
    return f"### {heading}\n\n{indent(text.rstrip(), '    ')}"


def _heading(number: int, document: Document) -> str:
    return " ".join(" · ".join(filter(None, [f"Document {number}", document.title, document.date])).split())
