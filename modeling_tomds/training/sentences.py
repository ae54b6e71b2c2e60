"""Labelled sentences for a sentence writer: light edits, and sentences written from cited evidence."""

import calendar
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from datasets import Dataset, Features, List, Value

from tomds.data.records import read_records
from tomds.errors import TomdsError
from tomds.summary.assignments import Assignment, Excerpt, Task
from tomds.text.context import Context
from tomds.text.topic import Topic
from tomds.training.cache_keys import cache_key, file_stamp
from tomds.training.examples import DataFile, generated, sampled
from tomds.training.preparation import Preparation

Row = Mapping[str, Any]

_TEXT = Value("string")
_EXCERPT = {"text": _TEXT, "context": _TEXT, "before": _TEXT, "follows": Value("bool")}
_SCHEMA = Features(
    {
        "task": _TEXT,
        "topic": _TEXT,
        "excerpts": List(_EXCERPT),
        "known": _TEXT,
        "max_words": Value("int32"),
        "target": _TEXT,
    }
)
_SHAPES = (
    "a row has `source` and `edited`, `excerpts` and `sentence`, or `evidence` and `summaries`; see docs/fine-tuning.md"
)

# Wider than `leans_back`: a written sentence has to stand wherever the plan puts it.
_NEEDS_ANOTHER = re.compile(r"(It|Its|They|Their|He|She|His|Her|This|These|Those|Such|Others?|Another|Both)\b")
_NAME_OR_FIGURE = re.compile(r"(?<=[ (])[A-Z][A-Za-z]+|\d+")
_STEM_LETTERS = 5


class SentencePreparation(Preparation):
    """Turns a row of `load` into the model's inputs and labels."""

    def __call__(self, row: Row) -> dict[str, Any]:
        excerpts = [Excerpt(**excerpt) for excerpt in row["excerpts"]]
        given = Assignment(row["task"], Topic.parse(json.loads(row["topic"])), excerpts, row["known"], row["max_words"])
        return self.example(self.tokenizer.encode_sentences([given], [row["target"]]), [row["target"]])


def load(file: DataFile, seed: int, cache_dir: str | None = None) -> Dataset:
    """A row for each sentence."""
    key = cache_key(__name__, file_stamp(file.name), file.split)
    rows = generated(_rows, _SCHEMA, gen_kwargs={"file": file}, fingerprint=key, cache_dir=cache_dir)
    return sampled(rows, file.cap, seed)


def _rows(file: DataFile) -> Iterator[dict[str, Any]]:
    count = 0
    for place, row in read_records(file.name, file.split, ("source", "excerpts", "evidence")):
        try:
            if isinstance(row, TomdsError):
                raise row
            sentences = (
                list(_written(row)) if "evidence" in row else [_edit(row) if "source" in row else _condensed(row)]
            )
        except TomdsError as error:
            raise TomdsError(f"{place}: {error}") from error
        except KeyError as error:
            raise TomdsError(f"{place}: field {error} is missing; {_SHAPES}") from error
        except (TypeError, AttributeError) as error:
            raise TomdsError(f"{place}: a field has the wrong type; {_SHAPES}") from error
        count += len(sentences)
        yield from sentences
    if not count:
        raise TomdsError(f"{file.name} holds no sentence to learn from")


def _edit(row: Row) -> dict[str, Any]:
    excerpt = Excerpt(row["source"], row.get("context") or "", row.get("before") or "")
    return _sentence("edit", row.get("topic"), [excerpt], row["edited"])


def _condensed(row: Row) -> dict[str, Any]:
    """Of a judged sentence that was not true, only the correction is learned."""
    target = row["correction"] if row.get("label", "true") != "true" else row["sentence"]
    sentence = _sentence(
        row.get("task", "fuse"), row.get("topic"), [Excerpt(**each) for each in row["excerpts"]], target
    )
    return sentence | {"known": row.get("known", ""), "max_words": row.get("max_words")}


def _written(row: Row) -> Iterator[dict[str, Any]]:
    evidence = row["evidence"]
    for summary in row["summaries"]:
        for sentence in summary["sentences"]:
            cited = sorted(sentence["evidence"])
            if not set(cited) <= set(range(len(evidence))):
                raise TomdsError(
                    f"a sentence cites {cited}, but the evidence has {len(evidence)} items, counted from 0"
                )
            excerpts = [_excerpt(evidence[index], index - 1 in cited) for index in cited]
            if excerpts and _stands_alone(sentence["text"], excerpts, Topic.parse(summary.get("topic"))):
                yield _sentence("fuse", summary.get("topic"), excerpts, sentence["text"])


def _excerpt(item: Row, has_neighbour: bool) -> Excerpt:
    title, date, heading = (item.get(name) or "" for name in ("title", "date", "heading"))
    return Excerpt(item["text"], Context(title, date, (heading,)).text, "", has_neighbour and bool(item.get("follows")))


def _stands_alone(text: str, excerpts: list[Excerpt], topic: Topic) -> bool:
    """A name or figure from elsewhere in the summary would teach the writer to invent. Dates give months by number."""
    given = [*(f"{each.text} {each.context}" for each in excerpts), topic.text, *calendar.month_name]
    known = " ".join(given).lower()
    is_grounded = all(word.lower()[:_STEM_LETTERS] in known for word in _NAME_OR_FIGURE.findall(text))
    return is_grounded and not _NEEDS_ANOTHER.match(text)


def _sentence(task: Task, topic: object, excerpts: list[Excerpt], target: str) -> dict[str, Any]:
    Topic.parse(topic)  # refuses a bad one while its line is known
    if not all(text.strip() for text in (target, *(each.text for each in excerpts))):
        raise TomdsError("a sentence or its source is empty")
    parts = [each._asdict() for each in excerpts]
    return {
        "task": task,
        "topic": json.dumps(topic),
        "excerpts": parts,
        "known": "",
        "max_words": None,
        "target": target,
    }
