"""Times the whole job, raw text to summary, under both checks and beside the peers. Run it on an idle machine."""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from panel import SETS, add_panel_arguments, load_set, sample
from peers import CTranslate2Engine
from transformers import AutoTokenizer

from tomds.data.examples import Example
from tomds.evaluation.baselines.chat import Chat, prompt
from tomds.evaluation.baselines.engine import TransformersEngine
from tomds.evaluation.baselines.rerank_bart import RerankBart
from tomds.evaluation.pretrained import BART
from tomds.evaluation.tables import ABSENT, Table
from tomds.hub import load_pipeline

TUNED_ON = 40  # the panel's examples come first in each set's order
BATCH_SIZES = (1, 4, 8)
CHAT_CONTEXT = 2048  # tokens: the passages, the prompt and the longest summary

Peer = Callable[[Sequence[Example], int, int], None]
"""Summarizes examples under a word limit, writing an exact number of tokens."""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def unseen(args: argparse.Namespace, name: str, count: int) -> list[Example]:
    return sample(args.data, name, len(load_set(args.data, name)), args.seed)[TUNED_ON : TUNED_ON + count]


class Ours:
    """A pipeline for each check, so that neither finds what the other has read."""

    def __init__(self) -> None:
        self.pipelines = {f"tomds:{check}": load_pipeline(check=check) for check in ("wording", "facts")}
        self.tokenizer = AutoTokenizer.from_pretrained(BART)

    def time(self, example: Example, max_words: int) -> tuple[list[float], int]:
        """Each check's seconds, and the tokens of the shorter summary, which is all that the peers must write."""
        took, lengths = [], []
        for summarize in self.pipelines.values():
            start = time.perf_counter()
            (result,) = summarize({"documents": example.documents, "topic": example.topic}, max_words=max_words)
            took.append(time.perf_counter() - start)
            lengths.append(len(self.tokenizer.tokenize(result["summary_text"])))
        return took, max(min(lengths), 1)


def run_bart(peer: RerankBart, examples: Sequence[Example], max_words: int, tokens: int) -> None:
    inputs = peer.encode([brief for _, _, brief in map(peer.prepare, examples)])
    peer.engine.decode(peer.engine.generate(inputs, tokens, tokens))


def run_chat(peer: Chat, llama: Any, examples: Sequence[Example], max_words: int, tokens: int) -> None:
    for _, _, brief in map(peer.prepare, examples):
        written = llama.generate(peer.encode(prompt(brief, max_words)), temp=0.0, top_k=1, repeat_penalty=1.0)
        peer.chat_tokenizer.decode(list(islice(written, tokens)))


def load_peers(args: argparse.Namespace) -> dict[str, Peer]:
    peers: dict[str, Peer] = {"CTranslate2": partial(run_bart, RerankBart(CTranslate2Engine()))}
    if not args.no_stock:
        peers["Transformers"] = partial(run_bart, RerankBart(TransformersEngine()))
    if args.chat_gguf:
        from llama_cpp import Llama

        threads = torch.get_num_threads()
        llama = Llama(
            str(args.chat_gguf), n_ctx=CHAT_CONTEXT, n_threads=threads, n_threads_batch=threads, verbose=False
        )
        peers["chat"] = partial(run_chat, Chat(), llama)
    return peers


def latency(args: argparse.Namespace, ours: Ours, peers: dict[str, Peer]) -> Table:
    means = {}
    for name, max_words in SETS.items():
        timings = []
        for example in unseen(args, name, args.size):
            took, tokens = ours.time(example, max_words)
            others = [seconds(partial(peer, [example], max_words, tokens)) for peer in peers.values()]
            timings.append([tokens, *took, *others])
        means[name] = [mean(column) for column in zip(*timings, strict=True)]
    _, *overall = means["mean"] = [mean(column) for column in zip(*means.values(), strict=True)]
    rows = [[name, f"{tokens:.0f}", *(f"{each:.2f}" for each in times)] for name, (tokens, *times) in means.items()]
    for name, own in zip(ours.pipelines, overall, strict=False):
        rows.append([f"mean / {name}", ABSENT, *(f"{each / own:.1f}x" for each in overall)])
    return Table("Seconds a summary", ["Set", "Tokens", *ours.pipelines, *peers], rows)


def throughput(args: argparse.Namespace, ours: Ours, peer: Peer) -> Table:
    examples = unseen(args, "wiki", args.size + max(BATCH_SIZES))[args.size :]
    took, tokens = zip(*(ours.time(example, SETS["wiki"]) for example in examples), strict=True)
    rows = [[name, f"{mean(times):.2f}"] for name, times in zip(ours.pipelines, zip(*took, strict=True), strict=True)]
    for size in args.batch_sizes:
        batches = [examples[start : start + size] for start in range(0, len(examples), size)]
        total = sum(seconds(partial(peer, batch, SETS["wiki"], round(mean(tokens)))) for batch in batches)
        rows.append([f"CTranslate2, batches of {size}", f"{total / len(examples):.2f}"])
    return Table(f"Seconds a summary over {len(examples)} wiki clusters", ["System", "Seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser, size=1)
    parser.add_argument("--batch-sizes", type=int, nargs="*", default=BATCH_SIZES, help="the peer's, for throughput")
    parser.add_argument("--no-stock", action="store_true", help="leave out the slow Transformers peer")
    parser.add_argument("--chat-gguf", type=Path, metavar="FILE", help="add the chat peer: its model, for llama.cpp")
    args = parser.parse_args()
    peers, ours = load_peers(args), Ours()
    warm_up = sample(args.data, "aclsum", 1, args.seed)
    ours.time(warm_up[0], SETS["aclsum"])
    for peer in peers.values():
        peer(warm_up, SETS["aclsum"], 2)
    print(latency(args, ours, peers).markdown(), flush=True)
    if args.batch_sizes:
        print(f"\n{throughput(args, ours, peers['CTranslate2']).markdown()}")


if __name__ == "__main__":
    main()
