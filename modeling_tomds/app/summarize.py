"""Summarize files, folders or standard input on a topic."""

import argparse
import json
import logging
import sys
from pathlib import Path

from tomds.app.page_file import check_page_path, write_page
from tomds.app.summarizer import add_summarizer_arguments, check_summarizer_arguments, load_summarizer
from tomds.app.terminal import print_error, printable
from tomds.errors import TomdsError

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
    reading.add_argument("--column", help="the column of CSV or JSON rows that holds the text")
    reading.add_argument("--skip-unreadable", action="store_true", help="go on without files that cannot be read")
    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print the whole result as JSON")
    output.add_argument("--html", type=Path, metavar="FILE", help="also write a page that shows the evidence")
    output.add_argument(
        "--whole-sources", action="store_true", help="put every source's whole text in that page, not only the evidence"
    )
    add_summarizer_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from tomds.app.citations import CitedSummary
    from tomds.app.json_report import as_json
    from tomds.app.notes import EXPLANATIONS, TOO_FEW_WORDS, UNUSABLE_INPUT, unused_notes
    from tomds.app.page import render_page
    from tomds.data.files import read_paths
    from tomds.text.topic import Topic

    check_summarizer_arguments(args)
    if args.whole_sources and not args.html:
        raise TomdsError("--whole-sources is for the page that --html writes")
    topic = dict(args.keyword) if args.keyword else args.topic
    topic_text = Topic.parse(topic).text
    if not args.paths and sys.stdin.isatty():
        raise TomdsError("name the files or folders to summarize, or pipe text in")
    sources = read_paths(
        args.paths or ["-"], encoding=args.encoding, column=args.column, skip_unreadable=args.skip_unreadable
    )
    if args.html:
        check_page_path(args.html, {document.file for document in sources.documents})

    summarizer = load_summarizer(args.model, args.precision, args.device, args.check)
    records = [document.record() for document in sources.documents]
    logger.info("Summarizing %s", "1 document" if len(records) == 1 else f"{len(records):,} documents")
    result = summarizer.summarize(records, topic, args.max_words, args.by_document)

    if args.json:
        print(json.dumps(as_json(result, sources), indent=2))
    elif result["sentences"] or args.by_document:
        print(printable(CitedSummary(result, sources.documents).as_text()))
    if args.html:
        analysis = summarizer.analysis_of(result, records, topic, args.max_words)
        write_page(args.html, render_page(result, analysis, sources, topic_text, args.whole_sources))
        logger.info("Wrote %s", args.html)

    if (status := result["status"]) in UNUSABLE_INPUT:
        print_error(EXPLANATIONS[status])
        return 1
    for note in unused_notes(result, sources.documents):
        logger.warning("%s", note)
    if status != "ok":
        logger.warning("%s", TOO_FEW_WORDS if status == "limit_too_small" else EXPLANATIONS[status])
    return 0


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
