"""Each reader's time and memory at a usual size and at ten times it. Both should grow about tenfold.

Every measurement is made in a new process, as most of the memory is taken by libraries written in C.
"""

import argparse
import io
import json
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import docx
import openpyxl
import pptx
from reportlab.pdfgen.canvas import Canvas

from tomds.data.files.formats import read_documents

MOST_GROWTH = 20


def sentence(number: int) -> str:
    return f"Plot {number} of the allotments grew {number % 9 + 2} rows of beans."


def repeated(template: str, opening: str = "") -> Callable[[int], bytes]:
    def make(size: int) -> bytes:
        parts = (
            template.format(n=n, text=sentence(n), time=f"{n // 3600}:{n // 60 % 60:02}:{n % 60:02}")
            for n in range(size)
        )
        return (opening + "".join(parts)).encode()

    return make


def saved(document: Any) -> bytes:
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def word(size: int) -> bytes:
    last = (document := docx.Document()).add_paragraph()
    for number in range(size):
        last.insert_paragraph_before(sentence(number))
    return saved(document)


def slides(size: int) -> bytes:
    deck = pptx.Presentation()
    for first in range(0, size, 50):
        body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1]
        body.text = "\n".join(map(sentence, range(first, first + 50)))
    return saved(deck)


def sheet(size: int) -> bytes:
    book = openpyxl.Workbook()
    for number in range(size):
        book.active.append([number, sentence(number)])
    return saved(book)


def pdf(size: int) -> bytes:
    canvas = Canvas(buffer := io.BytesIO())
    for number in range(size):
        canvas.drawString(20 + 290 * (number % 2), 800 - 14 * (number % 100 // 2), sentence(number))
        if number % 100 == 99:
            canvas.showPage()
    canvas.save()
    return buffer.getvalue()


FILES: dict[str, Callable[[int], bytes]] = {
    "lines.txt": repeated("{text}\n"),
    "items.md": repeated("## Plot {n}\n\n- **{text}**\n\n"),
    "paragraphs.html": repeated("<p>{text}<sup>2</sup></p>\n"),
    "table.html": repeated("<tr><td>{n}<td>{text}\n", "<table><tr><th>Plot<th>Crop"),
    "columns.pdf": pdf,
    "paragraphs.docx": word,
    "slides.pptx": slides,
    "rows.xlsx": sheet,
    "rows.csv": repeated("{n},{text}\n", "id,review\n"),
    "rows.jsonl": lambda size: "\n".join(json.dumps({"text": sentence(n)}) for n in range(size)).encode(),
    "messages.mbox": lambda size: repeated("From a@b 09:00\nSubject: {n}\n\n{text}\n\n")(size // 10),
    "cues.vtt": repeated("{time}.000 --> {time}.900\n{text}\n\n", "WEBVTT\n\n"),
}


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(file: str, data: bytes) -> tuple[float, float]:
    """Seconds of CPU time, and megabytes of added peak memory."""
    memory, start = peak_megabytes(), time.process_time()
    read_documents(file, data)
    return time.process_time() - start, peak_megabytes() - memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", default=FILES, help=f"any of {', '.join(FILES)}")
    parser.add_argument("--size", type=int, default=2000, help="sentences in the smaller file (default: 2000)")
    args = parser.parse_args()
    print("| File | Seconds | At ten times | MB | At ten times |\n|---|--:|--:|--:|--:|")
    too_steep = []
    for file in args.files:
        read_documents(file, FILES[file](100))  # loads the reader's libraries before the processes are forked
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
            small, large = (
                pool.apply(measure, (file, pool.apply(make, (file, n)))) for n in (args.size, 10 * args.size)
            )
        print(f"| `{file}` | {small[0]:.2f} | {large[0]:.2f} | {small[1]:.0f} | {large[1]:.0f} |", flush=True)
        if large[0] > MOST_GROWTH * max(small[0], 0.01) or large[1] > MOST_GROWTH * max(small[1], 5):
            too_steep.append(file)
    if too_steep:
        sys.exit(f"Grew more than {MOST_GROWTH} times: {', '.join(too_steep)}")


def make(file: str, size: int) -> bytes:
    return FILES[file](size)


if __name__ == "__main__":
    main()
