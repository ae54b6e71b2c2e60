import io
import sys
from typing import NamedTuple

import pypdfium2
import pytest

from tomds.app.cli import main
from tomds.app.summarizer import Summarizer
from tomds.result import build_result
from tomds.text.documents import check_documents


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def tomds(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def paste(browser):
    """The plain text on the clipboard, as another program would get it."""
    page = browser.new_page()

    def paste():
        page.set_content("<textarea></textarea>")
        page.locator("textarea").press("Control+V")
        return page.locator("textarea").input_value()

    yield paste
    page.close()


@pytest.fixture(scope="session")
def printed_text():
    """What a page's paper copy says, on one line."""

    def read(page):
        sheets = pypdfium2.PdfDocument(page.pdf())
        return " ".join(word for sheet in sheets for word in sheet.get_textpage().get_text_bounded().split())

    return read


@pytest.fixture(scope="session")
def stub_model():
    """Stands in for a model. It quotes the first sentence of each document that holds the topic's first word."""

    def summarize(documents, topic, max_words, first=0):
        sentences, coverage = [], []
        for index, document in enumerate(check_documents(documents), first):
            is_used = (topic or " ").split(" ")[0].lower() in document.text.lower()
            coverage.append({"paragraphs": 1, "used": int(is_used), "unused": None if is_used else "off_topic"})
            text = document.text.partition(".")[0] + "."
            if is_used and len(text.split()) <= max_words:
                source = {"document": index, "start": 0, "end": len(text), "id": None, "context": document.title}
                sentences.append({"text": text, "sources": [source], "agreeing": [index]})
        return build_result("ok" if any(row["used"] for row in coverage) else "nothing_relevant", sentences, coverage)

    def by_document(documents, topic, max_words):
        parts = [summarize([document], topic, max_words, index) for index, document in enumerate(documents)]
        return {**summarize(documents, topic, max_words), "documents": parts}

    def analyze(documents, topic, max_words):
        sources = [sentence["sources"][0] for sentence in summarize(documents, topic, max_words)["sentences"]]
        tree = {"score": 0.5, "heads": [-1], "relations": ["root"]}
        paragraphs = [{**source, **tree, "edus": [[0, source["end"]]]} for source in sources]
        return {"paragraphs": paragraphs, "graph": [[0, index] for index in range(1, len(paragraphs))]}

    return Summarizer(summarize, by_document, analyze)
