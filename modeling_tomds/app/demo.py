"""Serve a page on this machine that summarizes dropped files beside their evidence."""

import argparse
from importlib.util import find_spec

from tomds.app.options import positive
from tomds.app.summarizer import add_summarizer_arguments, check_summarizer_arguments, load_summarizer
from tomds.errors import TomdsError

HIGHEST_PORT = 65535


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1, this machine only)"
    )
    parser.add_argument("--port", type=_port, metavar="N", help="(default: the first free one from 7860)")
    add_summarizer_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_summarizer_arguments(args)
    if find_spec("gradio") is None:
        raise TomdsError("the demo needs Gradio; in the checkout, run: pip install '.[demo]'")
    from tomds.app.demo_page import build_page, launch

    summarizer = load_summarizer(args.model, args.precision, args.device, args.check)
    page = build_page(summarizer, args.max_words, args.by_document)
    print(f"The demo is at {launch(page, args.host, args.port)} (Ctrl+C stops it)", flush=True)
    page.block_thread()
    return 0


def _port(text: str) -> int:
    if (port := positive(text)) > HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"must be {HIGHEST_PORT} or less, not {port}")
    return port
