"""Times the whole job, raw text to summary, beside the peers. Run it on an idle machine."""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import mean

from panel import SETS, add_panel_arguments, load_set, sample
from peers import CTranslate2Engine

from tomds.data.examples import Example
from tomds.evaluation.baselines.engine import TransformersEngine
from tomds.evaluation.baselines.rerank_bart import RerankBart
from tomds.evaluation.tables import Table
from tomds.hub import load_pipeline
from tomds.pipeline_tomds import TomdsPipeline
from tomds.text.topic import Topic

TUNED_ON = 40  # the panel's examples come first in each set's order
BATCH_SIZES = (1, 4, 8)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def unseen(args: argparse.Namespace, name: str, count: int) -> list[Example]:
    return sample(args.data, name, len(load_set(args.data, name)), args.seed)[TUNED_ON : TUNED_ON + count]


def ours(summarize: TomdsPipeline, example: Example, max_words: int) -> tuple[float, int]:
    """Seconds, and the tokens of the summary."""
    start = time.perf_counter()
    (result,) = summarize({"documents": example.documents, "topic": example.topic}, max_words=max_words)
    return time.perf_counter() - start, max(summarize.tokenizer.count_tokens(result["summary_text"]), 1)


def run_peer(peer: RerankBart, examples: Sequence[Example], tokens: int) -> None:
    ranked = [peer.order(peer.split(example.documents), Topic.parse(example.topic).text) for example in examples]
    texts = [" ".join(paragraph.text for paragraph in peer.read(paragraphs)) for paragraphs in ranked]
    peer.engine.decode(peer.engine.generate(peer.engine.encode(texts, peer.input_tokens), tokens, tokens))


def latency(args: argparse.Namespace, summarize: TomdsPipeline, peers: dict[str, RerankBart]) -> Table:
    rows = []
    for name, max_words in SETS.items():
        timings = []
        for example in unseen(args, name, args.size):
            took, tokens = ours(summarize, example, max_words)
            timings.append([tokens, took, *(seconds(partial(run_peer, p, [example], tokens)) for p in peers.values())])
        rows.append((name, [mean(column) for column in zip(*timings, strict=True)]))
    rows.append(("mean", [mean(column) for column in zip(*(row for _, row in rows), strict=True)]))
    cells = [
        [name, f"{tokens:.0f}", f"{own:.2f}", *(f"{other:.1f} ({other / own:.1f}x)" for other in others)]
        for name, (tokens, own, *others) in rows
    ]
    return Table("Seconds a summary", ["Set", "Tokens", "tomds", *peers], cells)


def throughput(args: argparse.Namespace, summarize: TomdsPipeline, peer: RerankBart) -> Table:
    examples = unseen(args, "wiki", args.size + max(BATCH_SIZES))[args.size :]
    took, tokens = zip(*(ours(summarize, example, SETS["wiki"]) for example in examples), strict=True)
    rows = [["tomds", f"{mean(took):.2f}"]]
    for size in args.batch_sizes:
        batches = [examples[start : start + size] for start in range(0, len(examples), size)]
        total = sum(seconds(partial(run_peer, peer, batch, round(mean(tokens)))) for batch in batches)
        rows.append([f"CTranslate2, batches of {size}", f"{total / len(examples):.2f}"])
    return Table(f"Seconds a summary over {len(examples)} wiki clusters", ["System", "Seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    parser.add_argument("--batch-sizes", type=int, nargs="*", default=BATCH_SIZES, help="the peer's, for throughput")
    parser.add_argument("--no-stock", action="store_true", help="leave out the slow Transformers peer")
    parser.set_defaults(size=1)
    args = parser.parse_args()
    summarize, peers = load_pipeline(), {"CTranslate2": RerankBart(CTranslate2Engine())}
    if not args.no_stock:
        peers["Transformers"] = RerankBart(TransformersEngine())
    warm_up = sample(args.data, "aclsum", 1, args.seed)
    ours(summarize, warm_up[0], SETS["aclsum"])
    for peer in peers.values():
        run_peer(peer, warm_up, 2)
    print(latency(args, summarize, peers).markdown(), flush=True)
    if args.batch_sizes:
        print(f"\n{throughput(args, summarize, peers['CTranslate2']).markdown()}")


if __name__ == "__main__":
    main()
