"""One reader for each layout in which WikiSum was released."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from tomds.data.examples import iter_rows
from tomds.data.records import Record, read_records
from tomds.errors import TomdsError
from tomds.text.topic import Topic
from tomds.training.wikisum.pt_files import load_plain
from tomds.training.wikisum.punctuation import close_up
from tomds.training.wikisum.subwords import SubwordVocabulary

_MARKS = re.compile(r"</?[STPQ]>|</?t>|<PAD>")


class Article(NamedTuple):
    title: str
    sources: list[str]
    leads: list[str]


@dataclass(frozen=True)
class Options:
    vocabulary: Path | None = None
    untitled: bool = False

    def vocabulary_file(self) -> Path:
        if self.vocabulary is None:
            raise TomdsError("this release holds token ids; name its vocabulary with --vocabulary")
        return self.vocabulary


def tensor2tensor(path: Path, options: Options) -> Iterator[Article]:
    """The paper's release. It has lost the bounds of its paragraphs, so an article has one source."""
    vocabulary = SubwordVocabulary(options.vocabulary_file())

    def article(row: Any) -> Article:
        title, text = vocabulary.decode(row["inputs"]).split("<EOT>", 1)
        lead = vocabulary.decode(row["targets"][: row["section_boundaries"][0]])
        return Article(close_up(title), [close_up(text)], [close_up(lead)])

    return _articles(_tfrecords(path), article)


def hiersumm(path: Path, options: Options) -> Iterator[Article]:
    rows = load_plain(path)
    if not isinstance(rows, list):
        raise TomdsError(f"{path} does not hold a list of examples")
    return _ranked((Record(f"{path}, row {number}", row) for number, row in enumerate(rows, 1)), options)


def graphsum(path: Path, options: Options) -> Iterator[Article]:
    """Its `sim_graph` is left out: TOMDS builds a discourse graph."""
    return _ranked(read_records(path), options)


def wiki_cat_sum(path: Path, options: Options) -> Iterator[Article]:
    def article(row: Any) -> Article:
        summary = row["summary"]  # columns where `datasets` wrote it, else one object a sentence
        sentences = summary["text"] if isinstance(summary, dict) else [part["text"] for part in summary]
        return Article(row["title"].strip(), [text.strip() for text in row["paragraphs"]], [" ".join(sentences)])

    return _articles(read_records(path), article)


def jsonl(path: Path, options: Options) -> Iterator[Article]:
    for row in iter_rows(path):
        if isinstance(row, TomdsError):
            raise row
        yield Article(Topic.parse(row.topic).text, row.texts, row.summaries)


READERS = {reader.__name__: reader for reader in (tensor2tensor, hiersumm, graphsum, wiki_cat_sum, jsonl)}


def _ranked(records: Iterable[Record], options: Options) -> Iterator[Article]:
    """Ranked paragraphs no longer say which page they came from, so each is a source of its own."""
    file = options.vocabulary_file()
    try:
        pieces = _optional("sentencepiece").SentencePieceProcessor(model_file=str(file))
    except (OSError, RuntimeError) as error:
        raise TomdsError(f"{file} is not a SentencePiece model") from error

    def article(row: Any) -> Article:
        texts = [_unmarked(pieces.decode(ids)) for ids in row["src"]]
        title = texts.pop(0) if texts and not options.untitled else ""
        return Article(title, texts, [_unmarked(row["tgt_str"])])

    return _articles(records, article)


def _unmarked(text: str) -> str:
    return " ".join(_MARKS.sub(" ", text).split())


def _tfrecords(path: Path) -> Iterator[Record]:
    rows, damaged = _optional("tfrecord").tfrecord_loader(str(path), None), _optional("google.protobuf.message")
    try:
        for number, row in enumerate(rows, 1):
            yield Record(f"{path}, record {number}", row)
    except (RuntimeError, MemoryError, OverflowError, damaged.DecodeError) as error:
        raise TomdsError(f"{path} is damaged, or is not a TFRecord file") from error


def _articles(records: Iterable[Record], article: Callable[[Any], Article]) -> Iterator[Article]:
    for place, row in records:
        if isinstance(row, TomdsError):
            raise TomdsError(f"{place}: {row}")
        try:
            yield article(row)
        except KeyError as error:
            raise TomdsError(f"{place}: field {error} is missing") from error
        except (AttributeError, IndexError, RuntimeError, TypeError, ValueError) as error:
            raise TomdsError(f"{place}: does not fit this release's layout or vocabulary ({error})") from error


def _optional(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise TomdsError(f"this release needs {module}: pip install '.[wikisum]' in the checkout") from error
