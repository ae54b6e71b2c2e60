"""Turns what the demo's form holds into HTML: the evidence page in a frame, below any warnings."""

import io
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tomds.app.citations import CitedSummary
from tomds.app.notes import TOO_FEW_WORDS
from tomds.app.page import render_page
from tomds.app.summarizer import Summarizer
from tomds.data import files
from tomds.data.files import File, Sources, read_files
from tomds.data.templates import render_template
from tomds.errors import OptionError, TomdsError
from tomds.text.topic import Topic

PASTED_TEXT = "pasted text"
READING_OPTIONS = "Reading options"
# The form's field for each option of the command line that a message may name.
LABELS = {"max-words": "Most words", "column": "Text column of tables", "encoding": "Encoding of text files"}


class Form(NamedTuple):
    uploads: list[str] | None
    pasted: str | None
    topic: str | None
    max_words: int | None
    by_document: bool
    whole_sources: bool
    column: str | None
    encoding: str | None


def answer(summarizer: Summarizer, form: Form) -> str:
    try:
        topic = Topic.parse(form.topic).text
        if form.max_words is None or form.max_words < 1:
            raise TomdsError(f"“{LABELS['max-words']}” must be a whole number of 1 or more.")
        sources, warnings = _read(tuple(form.uploads or ()), form.pasted or "", form.column, form.encoding)
        if not sources.documents:
            return render_answer(warnings or ["Add some files, or paste some text."])
        records = [document.record() for document in sources.documents]
        result = summarizer.summarize(records, form.topic, form.max_words, form.by_document)
        analysis = summarizer.analysis_of(result, records, form.topic, form.max_words)
    except TomdsError as error:
        return render_answer([str(_in_the_forms_words(error))])
    if result["status"] == "limit_too_small":
        warnings = [*warnings, str(_in_the_forms_words(TOO_FEW_WORDS))]
    page = render_page(result, analysis, sources, topic, form.whole_sources)
    return render_answer(warnings, page, f"{topic}\n\n{CitedSummary(result, sources.documents).as_text()}".lstrip())


def render_answer(messages: Sequence[str] = (), page: str = "", printed: str = "") -> str:
    """With neither messages nor a page, a welcome."""
    return render_template(__package__, "demo_answer.html", messages=messages, page=page, printed=printed)


def _in_the_forms_words(value: object) -> object:
    if not isinstance(value, OptionError):
        return value
    section = "" if value.option == "max-words" else f" under “{READING_OPTIONS}”"
    return f"{value.cause}; {value.advice} “{LABELS[value.option]}”{section}"


@lru_cache(maxsize=1)
def _read(uploads: tuple[str, ...], pasted: str, column: str | None, encoding: str | None) -> tuple[Sources, list[str]]:
    """Kept for the next topic. Gradio stores an upload under a hash of its content, so a path identifies it."""
    text = [File(PASTED_TEXT, io.BytesIO(pasted.encode(errors="replace")))] if pasted.strip() else []
    with _collected_warnings() as warnings:
        uploaded = read_files(_named(uploads), encoding=encoding, column=column, skip_unreadable=True)
        typed = read_files(text, skip_unreadable=True)  # read apart, as the encoding is only for files
    return Sources(uploaded.documents + typed.documents, uploaded.skipped | typed.skipped), warnings


def _named(uploads: Sequence[str]) -> Iterator[File]:
    """A browser gives no folders, so files that share a name are numbered."""
    copies: Counter[str] = Counter()
    for path in map(Path, dict.fromkeys(uploads)):
        copies[path.name] += 1
        yield File(path.name if copies[path.name] == 1 else f"{path.stem} ({copies[path.name]}){path.suffix}", path)


@contextmanager
def _collected_warnings() -> Iterator[list[str]]:
    """What the readers would tell a terminal, such as which files were skipped and why."""
    warnings: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            values = tuple(map(_in_the_forms_words, record.args or ()))
            warnings.append(logging.makeLogRecord({"msg": record.msg, "args": values}).getMessage())

    logger, collector = logging.getLogger(files.__name__), Collector(logging.WARNING)
    logger.addHandler(collector)
    try:
        yield warnings
    finally:
        logger.removeHandler(collector)
