"""What a sentence writer is given: one task, and the evidence for one sentence."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from transformers import PreTrainedTokenizerBase

from tomds.discourse.parser import DiscourseParser
from tomds.discourse.rst import ROOT, to_arcs
from tomds.selection.cluster import Cluster
from tomds.summary.checker import framed
from tomds.summary.inputs import Features, encode_topic, text_tokens
from tomds.summary.quoting import shared_parts
from tomds.text.sentences import finished
from tomds.text.topic import Topic

Task = Literal["edit", "fuse"]

_BEFORE_CHARACTERS = 330
_TASK_TOKENS, _CONTEXT_TOKENS, _BEFORE_TOKENS, _SENTENCE_TOKENS = 40, 56, 80, 180


class Excerpt(NamedTuple):
    text: str
    context: str = ""
    before: str = ""  # what a pronoun may point to
    follows: bool = False  # it comes straight after the excerpt before it


class Assignment(NamedTuple):
    task: Task
    topic: Topic
    excerpts: list[Excerpt]
    known: str = ""  # the context that the sentence before it has too, and so need not be said again
    max_words: int | None = None

    @property
    def evidence(self) -> str:
        """As the checker reads it."""
        contexts = [" > ".join(filter(None, [self.known, each.context])) for each in self.excerpts]
        return framed(zip(contexts, (f"{each.before} {each.text}".strip() for each in self.excerpts), strict=True))

    def is_quoted_by(self, text: str) -> bool:
        return [finished(excerpt.text) for excerpt in self.excerpts] == [finished(text)]


def rows_before(cluster: Cluster, row: int) -> range:
    """The sentences just before it in its section."""
    sentence, start = cluster.sentences[row], row
    while start and (earlier := cluster.sentences[start - 1]).document == sentence.document:
        is_far = sum(len(each.attributed) for each in cluster.sentences[start - 1 : row]) > _BEFORE_CHARACTERS
        if is_far or earlier.form == "heading" or earlier.context.headings != sentence.context.headings:
            break
        start -= 1
    return range(start, row)


def assignment(task: Task, topic: Topic, cluster: Cluster, rows: Sequence[int], after: int | None = None) -> Assignment:
    """`after` is the row that the summary says just before these."""
    first = cluster.sentences[rows[0]]
    shared = shared_parts(None if after is None else cluster.sentences[after], first)
    known = [part for part in (first.context.title, first.context.date, *first.context.headings) if part in shared]
    before = " ".join(cluster.sentences[row].attributed for row in rows_before(cluster, rows[0]))
    excerpts: list[Excerpt] = []
    for row in rows:
        sentence = cluster.sentences[row]
        context = " > ".join(part for part in replace(sentence.context, speaker="").parts if part not in known)
        excerpts.append(Excerpt(sentence.attributed, context, "" if excerpts else before, row - 1 in rows))
    return Assignment(task, topic, excerpts, " > ".join(known))


def encode_assignments(
    tokenizer: PreTrainedTokenizerBase, parser: DiscourseParser, assignments: Sequence[Assignment]
) -> list[Features]:
    texts = list(dict.fromkeys(excerpt.text for each in assignments for excerpt in each.excerpts))
    parses = parser.parse([[text] for text in texts]) if texts else []
    trees = {
        text: ([start for start, _ in parse.edus], to_arcs(parse.tree, len(parse.edus))[0])
        for text, parse in zip(texts, parses, strict=True)
    }
    return [_encode(tokenizer, each, trees) for each in assignments]


def _encode(
    tokenizer: PreTrainedTokenizerBase, given: Assignment, trees: dict[str, tuple[list[int], list[int]]]
) -> Features:
    """`<s>task`, then a paragraph for each excerpt: `text<unk>context<unk><unk>before<unk><unk><unk>known</s>`.

    A user's text never gives those marks, so it cannot pose as a context.
    """

    def ids(text: str) -> list[int]:
        return text_tokens(tokenizer, text)["input_ids"]

    limit = f" in {given.max_words} words" if given.max_words else ""
    task = ids("Edit:" if given.task == "edit" else f"Fuse{limit} for {given.topic.text}:")[:_TASK_TOKENS]
    tokens = [(token, 0, -1) for token in (tokenizer.bos_token_id, *task)]  # id, paragraph, EDU
    edu_heads: list[int] = []
    mark, latest = tokenizer.unk_token_id, ""
    for paragraph, (text, context, before, _) in enumerate(given.excerpts, 1):
        starts, heads = trees[text]
        encoding = text_tokens(tokenizer, f" {text}", return_offsets_mapping=True)
        edus = (max(bisect_right(starts, end - 2) - 1, 0) + len(edu_heads) for _, end in encoding["offset_mapping"])
        kept = encoding["input_ids"][:_SENTENCE_TOKENS]
        tokens += [(token, paragraph, edu) for token, edu in zip(kept, edus, strict=False)]
        edu_heads += [ROOT if head == ROOT else head + len(edu_heads) for head in heads]
        around = [mark, *ids(f" {context}")[-_CONTEXT_TOKENS:]] if context and context != latest else []
        around += [mark, mark, *ids(f" {before}")[-_BEFORE_TOKENS:]] if before else []
        around += (
            [mark, mark, mark, *ids(f" {given.known}")[-_CONTEXT_TOKENS:]] if given.known and paragraph == 1 else []
        )
        tokens += [(token, paragraph, -1) for token in (*around, tokenizer.eos_token_id)]
        latest = context
    input_ids, paragraph_ids, edu_ids = map(list, zip(*tokens[: tokenizer.model_max_length], strict=True))
    follows = [False, *(excerpt.follows for excerpt in given.excerpts)]
    nodes = range(len(follows))
    return {
        "input_ids": input_ids,
        "attention_mask": [1] * len(input_ids),
        "paragraph_ids": paragraph_ids,
        "edu_ids": edu_ids,
        "edu_heads": edu_heads or [ROOT],
        "paragraph_graph": [
            [int(i == j or 0 in (i, j) or (abs(i - j) == 1 and follows[max(i, j)])) for j in nodes] for i in nodes
        ],
        **encode_topic(tokenizer, given.topic),
    }


def is_cut(tokenizer: PreTrainedTokenizerBase, given: Assignment) -> bool:
    """Whether the writer would not see the end of a sentence, which may hold its exception."""
    return any(len(text_tokens(tokenizer, f" {each.text}")["input_ids"]) > _SENTENCE_TOKENS for each in given.excerpts)
