"""From passages to the model's inputs. Training and inference both come through here."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from numbers import Number
from typing import Any

import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from tomds.discourse.rst import ROOT
from tomds.network.sentence_rows import IGNORED_LABEL
from tomds.summary.passages import Passages
from tomds.summary.quoting import Introductions
from tomds.text.topic import Topic

Features = dict[str, list[Any]]


def text_tokens(tokenizer: PreTrainedTokenizerBase, text: str | list[str], **options: Any) -> Any:
    """Tokens of a user's text, in which "<s>" or "<pad>" is only text."""
    return tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False, **options)


def encode_passages(tokenizer: PreTrainedTokenizerBase, read: Passages, topic: Topic) -> Features:
    """One `<s>…</s>` goes around the whole: a pair around each paragraph makes a warm start invent facts."""
    tokens = [(tokenizer.bos_token_id, 0, -1, -1)]  # id, paragraph, EDU, sentence
    edu_heads: list[int] = []
    sentence_count = 0
    for rank, passage in enumerate(read.passages):
        first = passage.paragraph.sentences[0]
        prefix = (" " if rank else "") + Introductions().before(first, first.text, headings=())
        encoding = text_tokens(tokenizer, prefix + passage.paragraph.text, return_offsets_mapping=True)
        starts = [start + len(prefix) for start, _ in passage.edus]
        lengths = (len(sentence.text) + 1 for sentence in passage.paragraph.sentences[:-1])
        sentence_starts = list(accumulate(lengths, initial=len(prefix) - 1))[1:]  # from the space before each
        for token, (start, end) in zip(encoding["input_ids"], encoding["offset_mapping"], strict=True):
            edu = bisect_right(starts, end - 1) - 1
            sentence = sentence_count + bisect_right(sentence_starts, max(end - 1, start))
            tokens.append((token, rank, edu + len(edu_heads) if edu >= 0 else -1, sentence))
        sentence_count += len(passage.paragraph.sentences)
        edu_heads += [ROOT if head == ROOT else head + len(edu_heads) for head in passage.heads]
    del tokens[tokenizer.model_max_length - 1 :]
    tokens.append((tokenizer.eos_token_id, tokens[-1][1], -1, -1))
    input_ids, paragraph_ids, edu_ids, sentence_ids = map(list, zip(*tokens, strict=True))
    numbers: dict[int, int] = {}  # without the gaps left by documents that were not read
    documents = [numbers.setdefault(passage.paragraph.document, len(numbers)) for passage in read.passages] or [0]

    paragraphs, arcs = range(max(len(read.passages), 1)), set(read.graph)
    return {
        "input_ids": input_ids,
        "attention_mask": [1] * len(input_ids),
        "paragraph_ids": paragraph_ids,
        "sentence_ids": sentence_ids,
        "document_ids": [documents[rank] for rank in paragraph_ids],
        "edu_ids": edu_ids,
        "edu_heads": edu_heads or [ROOT],
        "paragraph_graph": [[int(i == j or (i, j) in arcs or (j, i) in arcs) for j in paragraphs] for i in paragraphs],
        **encode_topic(tokenizer, topic),
    }


def encode_topic(tokenizer: PreTrainedTokenizerBase, topic: Topic) -> Features:
    ids, weights = [], []
    for keyword, weight in zip(topic.keywords, topic.weights, strict=True):
        tokens = text_tokens(tokenizer, " " + keyword)["input_ids"]
        ids += tokens
        weights += [weight / len(tokens)] * len(tokens)
    return {"topic_ids": ids or [tokenizer.pad_token_id], "topic_weights": weights or [0.0]}


@dataclass
class TomdsCollator:
    """Pads the features of `TomdsTokenizer.encode_example` into a batch. Other columns are left out."""

    tokenizer: PreTrainedTokenizerBase

    def __call__(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, Tensor]:
        pad = self.tokenizer.pad_token_id
        padding = {
            "input_ids": pad,
            "attention_mask": 0,
            "paragraph_ids": 0,
            "sentence_ids": -1,
            "document_ids": 0,
            "edu_ids": -1,
            "edu_heads": ROOT,
            "paragraph_graph": 0,
            "topic_ids": pad,
            "topic_weights": 0.0,
            "labels": IGNORED_LABEL,
        }
        batch = {
            name: _padded([example[name] for example in examples], value)
            for name, value in padding.items()
            if name in examples[0]
        }
        if batch["input_ids"].dim() == 3:  # `generate` puts it between the sentences
            batch["space_ids"] = torch.tensor(text_tokens(self.tokenizer, " ")["input_ids"]).repeat(len(examples), 1)
        return batch


def _padded(values: Any, padding: float) -> Tensor:
    """Nested lists of any depth, however ragged."""
    if isinstance(values, Tensor) or not len(values) or isinstance(values[0], Number):
        return torch.as_tensor(values)
    rows = [_padded(row, padding) for row in values]
    batch = torch.full((len(rows), *map(max, zip(*(row.shape for row in rows), strict=True))), padding)
    for target, row in zip(batch, rows, strict=True):
        target[tuple(map(slice, row.shape))] = row
    return batch
