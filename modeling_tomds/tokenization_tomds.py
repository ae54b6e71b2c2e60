"""The tokenizer, which also carries the small models that read and check, so they travel wherever it is saved."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from transformers import BatchEncoding, PreTrainedModel, TokenizersBackend

from tomds.configuration_tomds import FORMAT_VERSION
from tomds.errors import TomdsError
from tomds.limits import DEFAULT_MAX_WORDS
from tomds.network.sentence_rows import IGNORED_LABEL
from tomds.remote_code.writing import CODE_MODULE, SavesOwnCode, save_code
from tomds.saving.adapters import installed
from tomds.saving.model_card import NOTICE
from tomds.summary.alignment import aligned
from tomds.summary.assignments import Assignment, Task, assignment, encode_assignments
from tomds.summary.composition import fitted
from tomds.summary.drafting import Draft
from tomds.summary.inputs import Features, TomdsCollator, encode_passages, text_tokens
from tomds.summary.passages import Capacity, Passages, passages_of
from tomds.summary.reader import Reader, ReaderFiles, Reading, shared_reader
from tomds.text.documents import check_documents
from tomds.text.topic import Topic
from tomds.text.words import count_words

_CARRIED_FILES = {
    **{name: f"{name.removesuffix('_file')}.safetensors" for name in ReaderFiles._fields},
    "notice_file": NOTICE,
}
_SPARE_WORDS = 15  # lets even the shortest summary choose between sentences


class TomdsTokenizer(SavesOwnCode, TokenizersBackend):
    """
    Args:
        sentence_task: for a model that writes a sentence at a time, the most that it is asked: "edit" or "fuse".
            None is for one that writes a whole summary from passages, which the next three size.
        read_ratio: words to read for each word of `max_words`. None fills the input, whatever `max_words` is.
        max_paragraphs, max_paragraph_tokens: with `model_max_length`, the size of the input.
        notice_file: the credits and terms that go wherever the weights do. By default, the package's.
        format_version: that of the folder, which says what files it must have. Format 1 recorded none.
    """

    vocab_files_names = {"tokenizer_file": "tokenizer.json", **_CARRIED_FILES}
    model_input_names = ["input_ids", "attention_mask"]
    _auto_map = {"AutoTokenizer": [f"{CODE_MODULE}.TomdsTokenizer", None]}

    def __init__(
        self,
        ranker_file: str | None = None,
        parser_file: str | None = None,
        read_ratio: float | None = None,
        max_paragraphs: int = 64,
        max_paragraph_tokens: int = 150,
        notice_file: str | None = None,
        selector_file: str | None = None,
        checker_file: str | None = None,
        sentence_task: Task | None = None,
        format_version: int = 1,
        **kwargs: Any,
    ) -> None:
        given = ranker_file, selector_file, parser_file, checker_file
        needed = ReaderFiles._fields if format_version > 1 else ("ranker_file", "parser_file")
        files = dict(zip(ReaderFiles._fields, given, strict=True))
        if missing := " and ".join(_CARRIED_FILES[name] for name in needed if files[name] is None):
            raise TomdsError(f"this TOMDS model's folder lacks {missing}; if a download was cut off, load it again")
        if sentence_task not in (None, *get_args(Task)):
            raise TomdsError(f"sentence_task must be edit, fuse or none, not {sentence_task!r}")
        self.ranker_file, self.selector_file, self.parser_file, self.checker_file = (
            file and str(Path(file).absolute()) for file in given
        )
        self.sentence_task = sentence_task
        self.notice_file = str(Path(notice_file or Path(__file__).with_name(NOTICE)).absolute())
        self.read_ratio = read_ratio
        self.max_paragraphs = max_paragraphs
        self.max_paragraph_tokens = max_paragraph_tokens
        super().__init__(
            read_ratio=read_ratio,
            max_paragraphs=max_paragraphs,
            max_paragraph_tokens=max_paragraph_tokens,
            sentence_task=sentence_task,
            format_version=FORMAT_VERSION,
            **kwargs,
        )

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **kwargs: Any) -> dict[str, Any]:
        """Use tokenizer.json as it is. The base class would rebuild a subclass as bare BPE."""
        return kwargs

    def _save_pretrained(self, save_directory: str, file_names: tuple[str, ...], **kwargs: Any) -> tuple[str, ...]:
        for source, name in zip((*self.reader_files, self.notice_file), _CARRIED_FILES.values(), strict=True):
            target = Path(save_directory, name)
            if name == NOTICE and not Path(source).is_file():  # remote code, from a folder that has none
                continue
            if not (target.exists() and target.samefile(source)):
                shutil.copyfile(source, target)
            file_names += (str(target),)
        save_code(save_directory)
        return super()._save_pretrained(save_directory, file_names, **kwargs)

    @property
    def reader_files(self) -> ReaderFiles:
        """A folder of format 1 has no selector and no checker, and gets the package's."""
        files = {name: getattr(self, name) for name in ReaderFiles._fields}
        return ReaderFiles(**{name: file or installed("encoders").shipped_file(name) for name, file in files.items()})

    @property
    def reader(self) -> Reader:
        return shared_reader(self.reader_files)

    def read(self, documents: object, topic: object = None, max_words: int | None = DEFAULT_MAX_WORDS) -> Reading:
        """Clean, select and plan for a summary of `max_words`; None fills the whole input."""
        words = self.model_max_length if max_words is None else max_words
        return self.reader.read(check_documents(documents), Topic.parse(topic), words, everything=max_words is None)

    def passages(self, reading: Reading, max_words: int | None, reader: Reader) -> Passages:
        """What a model reads that writes a whole summary."""
        words = self.model_max_length
        if max_words is not None and self.read_ratio is not None:
            words = round(self.read_ratio * max_words) + _SPARE_WORDS
        sizes = self.model_max_length - 2, self.max_paragraphs, self.max_paragraph_tokens
        return passages_of(reading.cluster, reading.evidence, reader.parser, Capacity(words, *sizes, self.count_tokens))

    def count_tokens(self, text: str) -> int:
        return len(text_tokens(self, " " + text)["input_ids"])

    def encode_summary(self, summary: str) -> list[int]:
        ids = text_tokens(self, summary)["input_ids"][: self.model_max_length - 2]
        return [self.bos_token_id, *ids, self.eos_token_id]

    def encode_reading(self, reading: Reading, max_words: int | None, summary: str | None = None) -> Features:
        """A sentence writer learns only those sentences of a `summary` that the documents bear out."""
        if (task := self.sentence_task) is None:
            features = encode_passages(self, self.passages(reading, max_words, self.reader), reading.topic)
            return features | ({"labels": self.encode_summary(summary)} if summary else {})
        if summary:
            claims = aligned(summary, reading, self.reader.checker)
            assignments = [assignment("fuse", reading.topic, reading.cluster, claim.rows) for claim in claims]
            return self.encode_sentences(assignments, [claim.text for claim in claims])
        words = max_words or self.model_max_length
        points = fitted(reading, lambda text: count_words(text) <= words)
        draft = Draft(reading, words, points, points)
        return self.encode_sentences([draft.assignment(task, rows) for rows in draft.groups(task)])

    def encode_sentences(self, assignments: list[Assignment], targets: list[str] | None = None) -> Features:
        """Each input gets an axis of sentences. Without any, it is one empty sentence that teaches nothing."""
        rows = encode_assignments(self, self.reader.parser, assignments or [Assignment("edit", Topic(), [])])
        features: Features = {name: [row[name] for row in rows] for name in rows[0]}
        if targets is not None:
            features["labels"] = [token for text in targets for token in self.encode_summary(text)] or [IGNORED_LABEL]
        return features

    def encode_example(self, example: Mapping[str, Any], max_words: int | None = DEFAULT_MAX_WORDS) -> Features:
        """For `Dataset.map`: `documents` and `topic` become inputs; `summary`, or the first of `summaries`, labels."""
        max_words = example.get("max_words") or max_words
        reading = self.read(example["documents"], example.get("topic"), max_words)
        summary = example.get("summary") or next(iter(example.get("summaries") or ()), None)
        return self.encode_reading(reading, max_words, summary)

    def prepare(
        self, documents: object, topic: object = None, max_words: int | None = DEFAULT_MAX_WORDS
    ) -> BatchEncoding:
        """Tensors for `model.generate(**inputs)`."""
        reading = self.read(documents, topic, max_words)
        if reading.status != "ok":
            raise TomdsError(f"there is nothing to summarize: {reading.status}")
        if self.sentence_task and max_words and not fitted(reading, lambda text: count_words(text) <= max_words):
            raise TomdsError("there is nothing to summarize: limit_too_small")
        return BatchEncoding(TomdsCollator(self)([self.encode_reading(reading, max_words)]))


def tokenizer_of(model: PreTrainedModel) -> TomdsTokenizer:
    """The tokenizer saved where `model` was loaded from."""
    if not model.name_or_path:
        raise TomdsError("this model was not loaded from a folder, so it needs tokenizer= too")
    return TomdsTokenizer.from_pretrained(model.name_or_path, **model.hub_options)
