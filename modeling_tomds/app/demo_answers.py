"""Turns what the demo's form holds into HTML: the evidence page in a frame, below any warnings."""

import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from pathlib import Path

from tomds.app.page import render_page
from tomds.app.report import UNUSABLE_INPUT, unused_file_warnings
from tomds.app.summarizer import Summarizer
from tomds.data import files
from tomds.data.files import File, FileText, Sources, read_files
from tomds.errors import TomdsError
from tomds.text.topic import Topic

PASTED_TEXT = "pasted text"
WELCOME = (
    '<div class="answer"><p class="welcome">Add text, Markdown, HTML, PDF, DOCX, CSV or JSON files, and type a topic. '
    "The summary appears here beside its evidence. Without a topic, it gives the main content.</p></div>"
)


def answer(
    summarizer: Summarizer,
    uploads: list[str] | None,
    pasted: str | None,
    topic: str | None,
    max_words: int | None,
    column: str | None,
    encoding: str | None,
) -> str:
    try:
        topic_text = Topic.parse(topic).text
        if max_words is None or max_words < 1:
            raise TomdsError("“Most words” must be a whole number of 1 or more.")
        documents, warnings = _read(tuple(uploads or ()), pasted or "", column, encoding)
        if not documents:
            return _html(warnings or ["Add some files, or paste some text."])
        texts = [document.text for document in documents]
        result = summarizer.summarize(texts, topic, max_words)
        analysis = summarizer.analysis_of(result, texts, topic, max_words)
    except TomdsError as error:
        return _html([str(error)])
    if result["status"] not in UNUSABLE_INPUT:
        warnings = [*warnings, *unused_file_warnings(result, documents)]
    return _html(warnings, render_page(result, analysis, Sources(documents, skipped={}), topic_text))


@lru_cache(maxsize=1)
def _read(
    uploads: tuple[str, ...], pasted: str, column: str | None, encoding: str | None
) -> tuple[list[FileText], list[str]]:
    """Kept for the next topic. Gradio stores an upload under a hash of its content, so a path identifies it."""
    text = [File(PASTED_TEXT, io.BytesIO(pasted.encode(errors="replace")))] if pasted.strip() else []
    with _collected_warnings() as warnings:
        uploaded = read_files(_named(uploads), encoding=encoding, column=column, skip_unreadable=True)
        # Read apart, as the encoding is only for files.
        documents = uploaded.documents + read_files(text, skip_unreadable=True).documents
    return documents, warnings


def _named(uploads: Sequence[str]) -> Iterator[File]:
    """A browser gives no folders, so files that share a name are numbered."""
    names: list[str] = []
    for path in map(Path, dict.fromkeys(uploads)):
        names.append(path.name)
        copies = names.count(path.name)
        yield File(path.name if copies == 1 else f"{path.stem} ({copies}){path.suffix}", path)


@contextmanager
def _collected_warnings() -> Iterator[list[str]]:
    """What the readers would tell a terminal, such as which files were skipped and why."""
    warnings: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warnings.append(record.getMessage())

    logger, collector = logging.getLogger(files.__name__), Collector(logging.WARNING)
    logger.addHandler(collector)
    try:
        yield warnings
    finally:
        logger.removeHandler(collector)


def _html(messages: Sequence[str], page: str | None = None) -> str:
    paragraphs = "".join(f"<p>{escape(message)}</p>" for message in messages)
    notice = f'<div class="messages" role="alert">{paragraphs}</div>' if messages else ""
    frame = (
        f'<iframe title="Summary and evidence" sandbox="allow-scripts" srcdoc="{escape(page)}"></iframe>'
        if page
        else ""
    )
    return f'<div class="answer">{notice}{frame}</div>'
