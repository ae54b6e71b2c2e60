"""How often the default model says `nothing_relevant`: to true topics, to near misses, and to another cluster's."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from panel import SETS, add_panel_arguments, sample

from tomds.data.examples import Example
from tomds.data.records import read_records
from tomds.evaluation.data import load_examples
from tomds.hub import load_pipeline
from tomds.selection.planning import plan
from tomds.selection.ranker import SentenceRanker
from tomds.text.documents import Document, check_documents
from tomds.text.topic import Topic

SWAPPED = ("wiki", "crowdrag")
REVIEWS = 10_000

Question = tuple[str, list[Document], object]  # its kind, the documents and the topic


def questions(args: argparse.Namespace) -> Iterator[Question]:
    def of(kind: str, examples: list[Example], more: list[Document] | None = None) -> Iterator[Question]:
        for example in examples:
            yield kind, check_documents(example.documents) + (more or []), example.topic

    everyday = load_examples(Path(args.data, "everyday.dev.jsonl.gz"))
    near_misses = load_examples(Path(args.data, "unanswerable.dev.jsonl.gz"), need_summaries=False)
    yield from of("true topic, everyday", everyday)
    yield from of("near miss", near_misses)
    for name in SETS:
        examples = sample(args.data, name, args.size, args.seed)
        yield from of("true topic, six sets", examples)
        for example, other in zip(examples, examples[1:] if name in SWAPPED else (), strict=False):
            yield "another cluster's topic", check_documents(example.documents), other.topic
    if args.reviews:
        rows = (row for _, row in read_records(Path(args.data, "sources.jsonl.gz")) if row["id"].startswith("feedback"))
        answers = [text for row in rows if row["split"] == "train" for text in row["documents"]]
        around = [Document(answers[index % len(answers)], title=f"Review {index}") for index in range(REVIEWS)]
        for kind, examples in (("true topic", everyday[::9]), ("near miss", near_misses)):
            unrelated = [example for example in examples if not example.id.startswith("feedback")]
            yield from of(f"{kind}, among {REVIEWS:,} reviews", unrelated, around)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    parser.add_argument("--reviews", action="store_true", help=f"also with {REVIEWS:,} survey answers around")
    reader = load_pipeline(check="wording").reader
    assert isinstance(reader.ranker, SentenceRanker)
    refused: dict[str, list[bool]] = {}
    for kind, documents, topic in questions(parser.parse_args()):
        points = plan(reader.cluster(documents), Topic.parse(topic), reader.ranker, reader.selector)
        refused.setdefault(kind, []).append(not points)
    for kind, flags in refused.items():
        print(f"{kind}: {sum(flags)} of {len(flags)} refused ({100 * sum(flags) / len(flags):.1f}%)")


if __name__ == "__main__":
    main()
