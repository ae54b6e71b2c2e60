"""Start-up, memory, and time against the size of the input. Run it on an idle machine."""

import argparse
import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import psutil
from panel import add_panel_arguments, load_set
from speed import seconds

from tomds.data.examples import Example
from tomds.evaluation.baselines.rerank_bart import even_paragraphs
from tomds.evaluation.cross_encoder import CrossEncoder
from tomds.evaluation.pretrained import BART
from tomds.hub import load_pipeline
from tomds.text.paragraphs import read_paragraphs
from tomds.text.words import count_words

EXAMPLES = str(Path(__file__).parents[1] / "examples")
STOCK_LOAD = f"from transformers import AutoModelForSeq2SeqLM as M, AutoTokenizer as T; M.from_pretrained({BART!r}); T.from_pretrained({BART!r})"  # noqa: E501
SUMMARIZE = ["-m", "tomds.app", "summarize", EXAMPLES, "--topic", "flood damage"]
PROGRAMS = {
    "tomds --help": ["-m", "tomds.app", "--help"],
    "loading our pipeline": ["-c", "from tomds.hub import load_pipeline; load_pipeline()"],
    "loading stock BART": ["-c", STOCK_LOAD],
    "tomds summarize examples/": SUMMARIZE,
    "the same with --check facts": [*SUMMARIZE, "--check", "facts"],
}


def run_program(arguments: list[str]) -> None:
    peak = []

    def run() -> None:
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{arguments} failed")
        peak.append(usage.ru_maxrss / 1e6)

    print(f"{median(seconds(run) for _ in range(3)):.2f} s, peak {max(peak):.2f} GB resident", flush=True)


def cluster_of(examples: list[Example], size: int) -> tuple[list[str], str]:
    """The first example's topic, over as many documents as make `size` words."""
    documents: list[str] = []
    for document in dict.fromkeys(document for example in examples for document in example.texts):
        documents.append(document if count_words(document) < size else " ".join(document.split(" ")[:size]))
        if (size := size - count_words(documents[-1])) <= 0:
            break
    return documents, str(examples[0].topic)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    parser.add_argument("--calls", type=int, default=200, help="for the check of memory growth (default: %(default)s)")
    args = parser.parse_args()
    for name, arguments in PROGRAMS.items():  # first, since no child reports a peak below this process's size
        print(name, end=": ")
        run_program(arguments)

    pool = load_set(args.data, "wiki") + load_set(args.data, "crowdrag") + load_set(args.data, "qmsum")
    summarize, cross_encoder, process = load_pipeline(), CrossEncoder(), psutil.Process()
    summarize(pool[9].documents, topic=pool[9].topic)

    def plain(documents: list[str], topic: str) -> None:
        cross_encoder(topic, [paragraph.text for paragraph in even_paragraphs(read_paragraphs(documents))])

    clusters = [cluster_of(pool[start:], 4000) for start in range(0, 50, 10)]
    for name, work in (("ranking and parsing", summarize.analyze), ("the cross-encoder alone", plain)):
        print(f"4,000 words, {name}: {median(seconds(partial(work, *cluster)) for cluster in clusters):.2f} s")
    before = process.memory_info().rss
    documents, topic = cluster_of(pool, 1_000_000)
    took = seconds(partial(summarize.analyze, documents, topic))
    grown = (process.memory_info().rss - before) / 1e9
    print(f"{sum(map(count_words, documents)):,} words, ranking and parsing: {took:.2f} s, {grown:.2f} GB more")

    for size in (4_000, 40_000, 400_000):
        documents, topic = cluster_of(pool, size)
        first, second = (seconds(partial(summarize, documents, topic=asked)) for asked in (topic, "history"))
        print(f"{size:,} words, whole job: {first:.2f} s; a second topic: {second:.2f} s", flush=True)

    idle = sum(seconds(partial(summarize, documents, topic=topic)) for documents, topic in clusters)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        time.sleep(3)
        busy = sum(seconds(partial(summarize, documents, topic=topic)) for documents, topic in clusters)
        other.kill()
    print(f"4,000 words beside a busy process: {busy / idle:.1f} times as long")

    for call, example in enumerate(pool[: args.calls], 1):
        summarize([document[:300] for document in example.texts[:3]], topic="overview", max_words=15)
        if call % max(args.calls // 4, 1) == 0:
            print(f"after {call} short calls: {process.memory_info().rss / 1e9:.2f} GB resident", flush=True)


if __name__ == "__main__":
    main()
