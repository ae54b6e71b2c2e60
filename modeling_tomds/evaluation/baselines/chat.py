"""What a user with a local instruction model would try: the reranked passages in a prompt."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from tomds.evaluation.baselines.abstractive import Brief
from tomds.evaluation.baselines.rerank_bart import Reranking
from tomds.evaluation.cross_encoder import CrossEncoder
from tomds.evaluation.pretrained import BART, CHAT_MODEL, load_pretrained
from tomds.evaluation.trimming import within_limit
from tomds.runtime.processor import cpu_has_bfloat16

TOKENS_PER_WORD = 1.6
_MESSAGE = "\0message\0"  # holds the user's place while the chat template is filled in


def prompt(brief: Brief, max_words: int) -> str:
    topic, on_it = ([f"Topic: {brief.topic}"], " on this topic") if brief.topic else ([], "")
    task = f"Write a summary of what the passages say{on_it}, in plain prose of at most {max_words} words."
    return "\n\n".join(["Passages:", *brief.passages, *topic, f"{task} Use only the passages."])


class Chat(Reranking):
    """It reads what `rerank-bart` reads, so the passages are counted in BART's tokens. Decoding is greedy."""

    def __init__(
        self, checkpoint: str = CHAT_MODEL, cross_encoder: CrossEncoder | None = None, counted_by: str = BART
    ) -> None:
        self.checkpoint, self.cross_encoder = checkpoint, cross_encoder or CrossEncoder()
        self.tokenizer = load_pretrained(AutoTokenizer, counted_by)
        self.chat_tokenizer = load_pretrained(AutoTokenizer, checkpoint)

    @cached_property
    def model(self) -> Any:
        dtype = torch.bfloat16 if cpu_has_bfloat16() else torch.float32
        return load_pretrained(AutoModelForCausalLM, self.checkpoint, dtype=dtype)

    def encode(self, message: str) -> list[int]:
        """Only the template's own marks become special tokens; in the message they stay text."""
        turn = [{"role": "user", "content": _MESSAGE}]
        template = self.chat_tokenizer.apply_chat_template(turn, add_generation_prompt=True, tokenize=False)
        before, after = (self.chat_tokenizer.encode(t, add_special_tokens=False) for t in template.split(_MESSAGE))
        return before + self.chat_tokenizer.encode(message, add_special_tokens=False, split_special_tokens=True) + after

    @torch.inference_mode()
    def generate(self, inputs: Sequence[list[int]], max_tokens: int) -> list[list[int]]:
        batch = self.chat_tokenizer.pad({"input_ids": list(inputs)}, padding_side="left", return_tensors="pt")
        outputs = self.model.generate(
            **batch, do_sample=False, max_new_tokens=max_tokens, cache_implementation="static", disable_compile=True
        )
        return outputs[:, batch["input_ids"].shape[1] :].tolist()

    def write(self, briefs: Sequence[Brief], max_words: int) -> list[str]:
        inputs = [self.encode(prompt(brief, max_words)) for brief in briefs]
        outputs = self.generate(inputs, round(TOKENS_PER_WORD * max_words))
        return [within_limit(self.chat_tokenizer.decode(ids, skip_special_tokens=True), max_words) for ids in outputs]
