"""Save a model and its card as a self-contained folder that Transformers loads without this package."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="where to save the model")
    parser.add_argument("--model", help="a model folder, an adapter folder or a Hub id (default: the default model)")


def run(args: argparse.Namespace) -> int:
    from tomds.hub import export

    export(args.folder, model=args.model)
    print(args.folder)
    return 0
