"""Upload a model folder to the Hugging Face Hub, as a repository that loads without this package."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a model folder, or an adapter folder to publish merged")
    parser.add_argument("repo_id", metavar="REPO_ID", help="the repository, as OWNER/NAME")
    parser.add_argument("--public", action="store_true", help="make a new repository public (default: private)")
    parser.add_argument("--revision", metavar="BRANCH", help="the branch to commit to (default: main)")
    parser.add_argument("--message", help="the commit message")


def run(args: argparse.Namespace) -> int:
    from tomds.hub import publish

    options = {"private": not args.public, "revision": args.revision, "commit_message": args.message}
    print(publish(args.folder, args.repo_id, **options).commit_url)
    return 0
