"""Times one training step of the warm start beside stock BART, with the same LoRA on the same tokens.

python benchmarks/training_step.py [--bart NAME] [--input-tokens N] [--target-tokens N]
"""

import argparse
import platform
import time
from collections.abc import Callable
from statistics import median

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from transformers import BartForConditionalGeneration

from tomds.hub.adapters import identify
from tomds.hub.building import warm_start_model
from tomds.runtime.processor import cpu_has_bfloat16
from tomds.saving.origin import BASE_MODEL
from tomds.training.arguments import ModelArguments
from tomds.training.lora import with_lora

EDU_TOKENS, TOPIC_TOKENS = 10, 4


def structure(input_ids: Tensor, paragraph_tokens: int) -> dict[str, Tensor]:
    """Paragraphs and EDUs of even length, each depending on the one before it, and a topic."""
    places = torch.arange(input_ids.shape[1])[None]
    paragraphs, edus = places // paragraph_tokens, places // EDU_TOKENS
    ranks = paragraphs.unique()
    return {
        "paragraph_ids": paragraphs,
        "edu_ids": edus,
        "edu_heads": edus.unique()[None] - 1,
        "paragraph_graph": ((ranks[:, None] - ranks).abs() <= 1).long()[None],
        "topic_ids": input_ids[:, :TOPIC_TOKENS],
    }


def trained(model: nn.Module) -> list[nn.Parameter]:
    return [weight for weight in model.parameters() if weight.requires_grad]


def timed_step(model: nn.Module, batch: dict[str, Tensor]) -> Callable[[], float]:
    optimizer = torch.optim.AdamW(trained(model.train()), lr=1e-4, fused=True)

    def step() -> float:
        start = time.perf_counter()
        with torch.autocast("cpu", torch.bfloat16, enabled=cpu_has_bfloat16()):
            loss = model(**batch).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        return time.perf_counter() - start

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bart", default=BASE_MODEL)
    parser.add_argument("--input-tokens", type=int, default=760)
    parser.add_argument("--target-tokens", type=int, default=128)
    parser.add_argument("--paragraph-tokens", type=int, default=80)
    parser.add_argument("--steps", type=int, default=5, help="timed steps of each model, after one to warm up")
    args = parser.parse_args()

    torch.manual_seed(0)
    lora, start = ModelArguments(), warm_start_model(args.bart)
    config = LoraConfig(r=lora.lora_r, lora_alpha=lora.lora_alpha, target_modules=lora.lora_target_modules)
    bart = get_peft_model(BartForConditionalGeneration.from_pretrained(args.bart, dtype=torch.float32), config)
    tomds = with_lora(start, identify(start, args.bart), lora)
    input_ids, labels = (
        torch.randint(4, start.config.vocab_size, (1, n)) for n in (args.input_tokens, args.target_tokens)
    )
    batch = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids), "labels": labels}
    steps = [timed_step(bart, batch), timed_step(tomds, batch | structure(input_ids, args.paragraph_tokens))]
    # In turns, so that other load on the machine slows both alike.
    rounds = [[step() for step in steps] for _ in range(1 + args.steps)][1:]

    precision = "bfloat16" if cpu_has_bfloat16() else "float32"
    cpu = f"{platform.machine()} {torch.backends.cpu.get_cpu_capability()}"
    print(f"{cpu}, {torch.get_num_threads()} threads, {precision}")
    print(f"{args.input_tokens} input and {args.target_tokens} target tokens, LoRA rank {lora.lora_r}\n")
    print("| Model | Trained weights | Seconds a step: median (range) |\n|---|---|---|")
    for name, model, times in zip(("BART", "TOMDS"), (bart, tomds), zip(*rounds, strict=True), strict=True):
        weights = sum(weight.numel() for weight in trained(model))
        print(f"| {name} | {weights:,} | {median(times):.3f} ({min(times):.3f} to {max(times):.3f}) |")


if __name__ == "__main__":
    main()
