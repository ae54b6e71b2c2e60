"""Train the discourse parser on GUM: `python -m tomds.training.reader.parser GUM_ARCHIVE --output FILE`."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from tomds.discourse.parser import DiscourseParser, Tokens, leaf_vectors
from tomds.discourse.rst import Tree, induce
from tomds.hub.encoders import untrained
from tomds.training.reader.command import parse_arguments, save
from tomds.training.reader.gum import GumDocument, read_gum
from tomds.training.reader.loop import fit
from tomds.training.reader.parser_scores import (
    gold_paragraph_trees,
    gold_tokens,
    paragraph_trees,
    parseval,
    segmentation,
)

_BATCH_TOKENS = 350
_BOUNDARY_WEIGHT = 3.0


class TreeExample(NamedTuple):
    tokens: Tokens
    edu_bounds: list[int]
    sentence_trees: list[tuple[range, Tree]]  # each sentence's EDUs, and the tree over them
    tree_of_sentences: Tree


def train_paragraphs(parser: DiscourseParser, train: list[GumDocument], dev: list[GumDocument], epochs: int) -> None:
    """Fit the encoder (through LoRA), the segmenter and the two splitters that work inside a paragraph."""
    lora = LoraConfig(r=32, lora_alpha=32, target_modules=["query", "key", "value", "dense"])
    inject_adapter_in_model(lora, parser.encoder)
    examples = [example for document in train for example in _examples(parser, document)]

    def loss(batch: list[TreeExample]) -> Tensor:
        states = parser.encode([example.tokens for example in batch])
        losses = [_loss(parser, *pair) for pair in zip(batch, states, strict=True)]
        return torch.stack(losses).sum() / _BATCH_TOKENS

    def report() -> dict[str, float]:
        return segmentation(parser, dev) | parseval(paragraph_trees(parser, dev), gold_paragraph_trees(dev))

    fit(parser, [_batches(examples) for _ in range(epochs)], loss, learning_rate=1.5e-3, report=report)


def train_documents(parser: DiscourseParser, train: list[GumDocument], epochs: int) -> None:
    """Fit the splitter over paragraphs, on whole documents and on scattered selections like the ranker's."""
    parser.eval()
    examples = []
    for document in train:
        vectors = torch.stack([parse.vector for parse in parser.parse([p.sentences for p in document.paragraphs])])
        examples.append((vectors, document.tree_over([paragraph.edus for paragraph in document.paragraphs])))

    def loss(example: tuple[Tensor, Tree]) -> Tensor:
        vectors, tree = example
        size = random.choice([len(vectors), random.randint(min(2, len(vectors)), len(vectors))])
        kept = sorted(random.sample(range(len(vectors)), size))
        return parser.between_paragraphs.loss(vectors[kept], induce(tree, kept)) / size

    examples = [example for example in examples if example[1]]
    schedule = [random.sample(examples, len(examples)) for _ in range(epochs)]
    fit(parser.between_paragraphs, schedule, loss, learning_rate=1e-3)


def _examples(parser: DiscourseParser, document: GumDocument) -> list[TreeExample]:
    examples = []
    for paragraph in document.paragraphs:
        tokens, bounds = gold_tokens(parser, paragraph)
        sentences = [range(*ends) for ends in pairwise(bounds.index(bound) for bound in tokens.sentence_bounds)]
        in_document = [paragraph.edus[edus.start : edus.stop] for edus in sentences]
        trees = [(edus, induce(document.tree, kept)) for edus, kept in zip(sentences, in_document, strict=True)]
        examples.append(TreeExample(tokens, bounds, trees, document.tree_over(in_document)))
    return examples


def _batches(examples: Sequence[TreeExample]) -> list[list[TreeExample]]:
    """Paragraphs of similar length together, since only those share a pass through the encoder."""
    batches: list[list[TreeExample]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.tokens.ids) // 8 + random.random()):
        if sum(len(other.tokens.ids) for other in batches[-1]) >= _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    return random.sample(batches, len(batches))


def _loss(parser: DiscourseParser, example: TreeExample, states: Tensor) -> Tensor:
    tokens = example.tokens
    opens_edu = torch.zeros(len(states)).index_fill(0, torch.tensor(example.edu_bounds[:-1]), 1)
    weights = _BOUNDARY_WEIGHT * torch.tensor(tokens.starts_word)
    total = binary_cross_entropy_with_logits(
        parser.boundary_logits(tokens, states), opens_edu, weights, reduction="sum"
    )
    edus = leaf_vectors(states, example.edu_bounds)
    for sentence, tree in example.sentence_trees:
        total = total + parser.within_sentences.loss(edus[sentence.start : sentence.stop], tree)
    sentences = leaf_vectors(states, tokens.sentence_bounds)
    return total + parser.between_sentences.loss(sentences, example.tree_of_sentences)


def main() -> None:
    arguments = parse_arguments(__doc__, "a tar archive of GUM", epochs=6)
    gum, parser = read_gum(arguments.data[0]), untrained(DiscourseParser)
    train_paragraphs(parser, gum["train"], gum["dev"], arguments.epochs)
    train_documents(parser, gum["train"], 2 * arguments.epochs)
    save(parser, arguments)


if __name__ == "__main__":
    main()
