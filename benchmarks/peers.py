"""The BART baselines with their generation step run by CTranslate2 in int8, and nothing else changed.

As a command, it fills the panel's cache with their predictions, which are slow to make.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import torch
from huggingface_hub import cached_assets_path
from panel import SETS, add_panel_arguments, sample
from transformers import GenerationConfig

from tomds.app.scoring_options import add_cache_argument, open_cache
from tomds.evaluation.baselines import BART_BASELINES, load_baseline, parse_baseline
from tomds.evaluation.baselines.engine import BEAMS, Engine
from tomds.evaluation.predictions import System, predict
from tomds.evaluation.pretrained import BART

PEERS = BART_BASELINES
BATCH_SIZE = 8


class CTranslate2Engine(Engine):
    """Equal bounds give an exact token count, for timing. Uses as many threads as PyTorch does, unless told."""

    def __init__(self, checkpoint: str = BART, threads: int | None = None) -> None:
        super().__init__(checkpoint)
        self.settings = GenerationConfig.from_pretrained(checkpoint)
        self.translator = ctranslate2.Translator(
            str(converted(checkpoint)), compute_type="int8", intra_threads=threads or torch.get_num_threads()
        )

    def generate(
        self, inputs: Sequence[list[int]], min_tokens: int, max_tokens: int, beams: int = BEAMS
    ) -> list[list[int]]:
        forced_start = self.tokenizer.convert_ids_to_tokens([self.settings.forced_bos_token_id])
        outputs = self.translator.translate_batch(
            [self.tokenizer.convert_ids_to_tokens(ids) for ids in inputs],
            target_prefix=[forced_start] * len(inputs),
            beam_size=beams,
            length_penalty=self.settings.length_penalty,
            no_repeat_ngram_size=self.settings.no_repeat_ngram_size,
            min_decoding_length=min_tokens + 1,  # both bounds count the forced start
            max_decoding_length=max_tokens + 1,
            max_input_length=0,
        )
        return [self.tokenizer.convert_tokens_to_ids(output.hypotheses[0][1:]) for output in outputs]


def converted(checkpoint: str) -> Path:
    """The checkpoint in CTranslate2's format, converted on first use."""
    folder = cached_assets_path("tomds", "ctranslate2", checkpoint) / "int8"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            unfinished = Path(scratch, "int8")
            ctranslate2.converters.TransformersConverter(checkpoint).convert(str(unfinished), quantization="int8")
            unfinished.rename(folder)
    return folder


def peer_system(name: str) -> System:
    parse_baseline(name)  # a wrong method is named before any system runs
    identity = f"{name}, CTranslate2 int8"
    return System(name, identity, lambda: load_baseline(name, CTranslate2Engine()).predict, BATCH_SIZE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", nargs="+", choices=PEERS)
    add_panel_arguments(parser)
    add_cache_argument(parser)
    args = parser.parse_args()
    cache = open_cache(args)
    samples = {name: sample(args.data, name, args.size, args.seed) for name in SETS}
    for system in map(peer_system, args.peers):
        # The sets take turns, so that a stopped run leaves a smaller panel complete.
        for start in range(0, args.size, BATCH_SIZE):
            for name, examples in samples.items():
                done = list(predict(system, examples[start : start + BATCH_SIZE], SETS[name], cache))
                print(f"{system.name}: {name} {start + len(done)}/{len(examples)}", flush=True)


if __name__ == "__main__":
    main()
