"""Summarize files, folders or standard input on a topic."""

import argparse
import json
import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tomds.errors import TomdsError

from .summarizer import Result, add_summarizer_arguments, load_summarizer
from .terminal import print_error, printable

if TYPE_CHECKING:
    from .files import Reading

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; none, or -, reads standard input")
    topic = parser.add_argument_group("topic (default: the documents' main content)").add_mutually_exclusive_group()
    topic.add_argument("--topic", help="a phrase or a question")
    topic.add_argument(
        "--keyword",
        action="append",
        type=_weighted_keyword,
        metavar="WORDS[=WEIGHT]",
        help="one keyword of the topic, of weight 1 unless given; repeat it for more",
    )
    reading = parser.add_argument_group("reading")
    reading.add_argument(
        "--encoding", type=_text_encoding, help="of text files (default: UTF-8, UTF-16 or else Windows-1252)"
    )
    reading.add_argument("--column", help="the column of CSV or JSON rows that holds the text (default: text)")
    reading.add_argument("--skip-unreadable", action="store_true", help="go on without files that cannot be read")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print the whole result as JSON")
    output.add_argument("--html", type=Path, metavar="FILE", help="also write a page that shows the evidence")
    add_summarizer_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from tomds.topic import Topic

    from .files import read_paths
    from .page import render_page
    from .report import EXPLANATIONS, as_json, as_text

    topic = dict(args.keyword) if args.keyword else args.topic
    topic_text = Topic.parse(topic).text
    if not args.paths and sys.stdin.isatty():
        raise TomdsError("name the files or folders to summarize, or pipe text in")
    reading = read_paths(
        args.paths or ["-"], encoding=args.encoding, column=args.column, skip_unreadable=args.skip_unreadable
    )
    if args.html:
        _check_page_path(args.html, reading)

    summarizer = load_summarizer(args.model, args.precision, args.device)
    texts = [document.text for document in reading.documents]
    logger.info("Summarizing %s", "1 document" if len(texts) == 1 else f"{len(texts):,} documents")
    result = summarizer.summarize(texts, topic, args.max_words)

    if args.json:
        print(json.dumps(as_json(result, reading), indent=2))
    elif result["sentences"]:
        print(printable(as_text(result, reading.documents)))
    if args.html:
        analyze = summarizer.analyze if result["status"] == "ok" else None
        analysis = analyze(texts, topic, args.max_words) if analyze else None
        page = render_page(result, analysis, reading, topic_text)
        args.html.write_text(page, encoding="utf-8", errors="replace")
        logger.info("Wrote %s", args.html)

    if result["status"] in ("no_text", "unsupported_language"):
        print_error(EXPLANATIONS[result["status"]])
        return 1
    _warn_of_unread_files(result, reading)
    if not result["sentences"]:
        logger.warning("%s", EXPLANATIONS[result["status"]])
    return 0


def _check_page_path(page: Path, reading: "Reading") -> None:
    if page.is_dir() or not page.parent.is_dir() or not os.access(page if page.exists() else page.parent, os.W_OK):
        raise TomdsError(f"{page}: cannot be written; --html needs a file in a folder that exists and is writable")
    files = {document.file for document in reading.documents}
    if page.exists() and any(os.path.exists(file) and page.samefile(file) for file in files):
        raise TomdsError(f"{page}: is one of the files to summarize; give --html a path outside them")


def _warn_of_unread_files(result: Result, reading: "Reading") -> None:
    files = [document.file for document in reading.documents]
    with_prose = {file for file, counts in zip(files, result["coverage"], strict=True) if counts["paragraphs"]}
    for file in dict.fromkeys(files):
        if file not in with_prose:
            logger.warning("%s: not used, as it has no English prose that other files lack", file)


def _weighted_keyword(text: str) -> tuple[str, float]:
    keyword, separator, weight = text.rpartition("=")
    try:
        return (keyword, float(weight)) if separator else (text, 1.0)
    except ValueError:
        raise argparse.ArgumentTypeError(f"the weight in {text!r} must be a number, as in flood=2.5") from None


def _text_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}; examples are utf-8, cp1250, utf-16-le") from None
    return name
