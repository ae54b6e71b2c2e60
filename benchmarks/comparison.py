"""Conflicts and agreement on `everyday.dev`, with a document added to each topic that conflicts, agrees or neither."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tomds.data.records import read_records
from tomds.hub import load_pipeline
from tomds.summary import reader as reading_module
from tomds.summary.citing import evidence
from tomds.summary.composition import compose
from tomds.summary.reader import Reading
from tomds.summary.reporting import reported_disputes
from tomds.text.documents import check_documents
from tomds.text.topic import Topic
from tomds.text.words import count_words

PLANTED = Path(__file__).parents[1] / "hub" / "labels" / "planted.dev.jsonl.gz"


def reported(reading: Reading, cited: set[int]) -> Iterator[tuple[str, int, int]]:
    for (first, *others), _ in reported_disputes(reading, cited):
        yield from (("conflict", first, other) for other in others)
    for row in cited:
        yield from (("same", row, other) for other in reading.comparison.agreeing.get(row, ()))


def is_within(limit: int, text: str) -> bool:
    return count_words(text) <= limit


def time_comparisons(seconds: dict[str, float]) -> None:
    compare = reading_module.compare

    def timed(*arguments: Any) -> Any:
        start = time.perf_counter()
        found = compare(*arguments)
        seconds["comparing"] += time.perf_counter() - start
        return found

    reading_module.compare = timed  # type: ignore[assignment]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of everyday.dev.jsonl.gz")
    parser.add_argument("--pairs", type=Path, required=True, help="gets every reported pair, for a rater to judge")
    args = parser.parse_args()
    examples = {row["id"]: row for _, row in read_records(args.data / "everyday.dev.jsonl.gz")}
    reader, pairs = load_pipeline(check="wording").reader, []
    reader.checker.compare([("Warm", "up")])
    counts, seconds = Counter[tuple[str, str]](), {"comparing": 0.0, "all": 0.0}
    time_comparisons(seconds)
    for _, planted in read_records(PLANTED):
        example, (document, start, end) = examples[planted["id"]], planted["source"]
        documents, limit = check_documents([*example["documents"], planted["sentence"]]), example["max_words"]
        began = time.perf_counter()
        reading = reader.read(documents, Topic.parse(example["topic"]), limit)
        claims = compose(reading, partial(is_within, limit))
        seconds["all"] += time.perf_counter() - began
        cited, sentences = {row for claim in claims for row in claim.rows}, reading.cluster.sentences
        added = {row for row, each in enumerate(sentences) if each.document == len(documents) - 1}
        source = {row for row, s in enumerate(sentences) if s.document == document and s.start < end and start < s.end}
        found = list(reported(reading, cited))
        if (cited | {row for _, *rows in found for row in rows}) & (added | source):
            counts[planted["label"], "in a result"] += 1
            counts.update({(planted["label"], kind) for kind, *rows in found if added.intersection(rows)})
        pairs += [[kind, *(evidence(reading.cluster, [row]) for row in rows)] for kind, *rows in found]
    args.pairs.write_text(json.dumps(pairs, indent=1), encoding="utf-8")
    for label in ("conflict", "same", "neither"):
        print(f"{label}:", ", ".join(f"{counts[label, kind]} {kind}" for kind in ("in a result", "conflict", "same")))
    print(f"Comparing adds {seconds['comparing'] / (seconds['all'] - seconds['comparing']):.0%} to the time.")


if __name__ == "__main__":
    main()
