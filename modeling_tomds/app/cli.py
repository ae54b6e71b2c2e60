"""The entry point. Commands import their heavy parts only when run, so that `--help` answers at once."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from tomds.app import terminal
from tomds.errors import TomdsError

COMMANDS = ("summarize", "batch", "evaluate", "export", "publish", "demo")
INTERRUPTED, PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tomds", description="Summarize documents by topic, with references.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        command = import_module(f".{name}", __package__)
        purpose = (command.__doc__ or "").partition("\n")[0]
        subparser = subparsers.add_parser(name, help=purpose, description=purpose)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # Importing PyTorch makes a million lasting objects. Searching them for garbage, then and at exit, takes seconds.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    terminal.configure()
    args = build_parser().parse_args(argv)
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again on exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (TomdsError, OSError) as error:
        terminal.print_error(error)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return status
