"""The paper's cleaning and split, written to disk a batch at a time."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from datasets import DatasetDict, Features, List, Value

from tomds.errors import TomdsError
from tomds.training.cache_keys import cache_key, file_stamp
from tomds.training.examples import generated
from tomds.training.wikisum.releases import READERS, Article, Options

_TEXT = Value("string")
_SCHEMA = Features({"id": _TEXT, "topic": _TEXT, "documents": List(_TEXT), "summaries": List(_TEXT), "split": _TEXT})
_SPLITS = {"train": "train", "dev": "validation", "val": "validation", "valid": "validation"}
_SPLITS |= {"validation": "validation", "test": "test"}
_ROWS_IN_MEMORY = 100  # one can hold megabytes


def build_wikisum(
    release: str,
    files: Sequence[str | PathLike[str]],
    vocabulary: str | PathLike[str] | None = None,
    untitled: bool = False,
    num_proc: int | None = None,
    cache_dir: str | None = None,
) -> DatasetDict:
    """The splits that have examples, each with the columns id, topic, documents and summaries."""
    if release not in READERS:
        raise TomdsError(f"unknown release {release!r}; use one of {', '.join(READERS)}")
    paths, options = sorted(map(Path, files)), Options(Path(vocabulary) if vocabulary else None, untitled)
    inputs = [*paths, *filter(None, [options.vocabulary])]
    if missing := [path for path in inputs if not path.is_file()]:
        raise TomdsError(f"{missing[0]}: no such file")
    rows = generated(
        _rows,
        _SCHEMA,
        gen_kwargs={"paths": paths, "release": release, "options": options},
        fingerprint=cache_key(__name__, release, untitled, list(map(file_stamp, inputs))),
        num_proc=num_proc,
        cache_dir=cache_dir,
        writer_batch_size=_ROWS_IN_MEMORY,
    )
    splits = {name: rows.filter(name.__eq__, input_columns="split") for name in sorted(rows.unique("split"))}
    return DatasetDict(splits).remove_columns("split")


def _rows(paths: list[Path], release: str, options: Options) -> Iterator[dict[str, Any]]:
    for path in paths:
        named = next((_SPLITS[part] for part in re.split("[^a-z]+", path.name.lower()) if part in _SPLITS), None)
        for number, article in enumerate(READERS[release](path, options), 1):
            documents, summaries = _without_repeats(article.sources), [text for text in article.leads if text.strip()]
            if documents and summaries:
                row = {"id": f"{path.name}:{number}", "topic": article.title, "documents": documents}
                yield {**row, "summaries": summaries, "split": named or _stable_split(article)}


def _without_repeats(sources: Sequence[str]) -> list[str]:
    """Each paragraph once, and no source that is then empty."""
    seen, documents = {""}, []
    for source in sources:
        kept = []
        for paragraph in re.split(r"\n\s*\n", source):
            if (key := " ".join(paragraph.casefold().split())) not in seen:
                seen.add(key)
                kept.append(paragraph.strip())
        if kept:
            documents.append("\n\n".join(kept))
    return documents


def _stable_split(article: Article) -> str:
    """90/5/5 by the article itself, so that it keeps its split whatever else is read, and in whatever order."""
    name = (article.title or article.leads[0]).casefold()
    bucket = int(hashlib.sha256(name.encode()).hexdigest(), 16) % 20
    return {0: "validation", 1: "test"}.get(bucket, "train")
