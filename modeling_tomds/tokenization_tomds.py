"""The tokenizer, which also carries the ranker and the parser, so that they travel wherever it is saved."""

import shutil
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from transformers import BatchEncoding, PreTrainedModel, TokenizersBackend

from tomds.errors import TomdsError
from tomds.limits import DEFAULT_MAX_WORDS, check_max_words
from tomds.remote_code.writing import CODE_MODULE, SavesOwnCode, save_code
from tomds.runtime.free_cores import FREE_CORES
from tomds.saving.model_card import NOTICE
from tomds.selection.selection import Budget
from tomds.summary.inputs import Features, TomdsCollator, encode_reading, text_tokens
from tomds.summary.reader import Capacity, Reader, Reading
from tomds.text.documents import check_documents
from tomds.text.topic import Topic

_READER_FILES = {"ranker_file": "ranker.safetensors", "parser_file": "parser.safetensors"}
_CARRIED_FILES = {**_READER_FILES, "notice_file": NOTICE}
_SPARE_WORDS = 15  # lets even the shortest summary choose between sentences


@lru_cache(maxsize=2)
def _reader(ranker_file: str, parser_file: str, modified: tuple[int, ...]) -> Reader:
    """Kept outside the tokenizer, which must stay cheap to copy, hash and send to other processes."""
    return Reader(ranker_file, parser_file)


class TomdsTokenizer(SavesOwnCode, TokenizersBackend):
    """
    Args:
        read_ratio: words to read for each word of `max_words`. None fills the input, whatever `max_words` is.
        max_paragraphs, max_paragraph_tokens: with `model_max_length`, the size of the input.
        notice_file: the credits and terms that go wherever the weights do. By default, the package's.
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
        **kwargs: Any,
    ) -> None:
        if ranker_file is None or parser_file is None:
            files = " and ".join(_READER_FILES.values())
            raise TomdsError(
                f"a TOMDS tokenizer needs {files} in its folder; if their download was cut off, load it again"
            )
        self.ranker_file, self.parser_file = str(Path(ranker_file).absolute()), str(Path(parser_file).absolute())
        self.notice_file = str(Path(notice_file or Path(__file__).with_name(NOTICE)).absolute())
        self.read_ratio = read_ratio
        self.max_paragraphs = max_paragraphs
        self.max_paragraph_tokens = max_paragraph_tokens
        super().__init__(
            read_ratio=read_ratio, max_paragraphs=max_paragraphs, max_paragraph_tokens=max_paragraph_tokens, **kwargs
        )

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **kwargs: Any) -> dict[str, Any]:
        """Use tokenizer.json as it is. The base class would rebuild a subclass as bare BPE."""
        return kwargs

    def _save_pretrained(self, save_directory: str, file_names: tuple[str, ...], **kwargs: Any) -> tuple[str, ...]:
        for attribute, name in _CARRIED_FILES.items():
            source, target = getattr(self, attribute), Path(save_directory, name)
            if name == NOTICE and not Path(source).is_file():  # remote code, from a folder that has none
                continue
            if not (target.exists() and target.samefile(source)):
                shutil.copyfile(source, target)
            file_names += (str(target),)
        save_code(save_directory)
        return super()._save_pretrained(save_directory, file_names, **kwargs)

    @property
    def reader(self) -> Reader:
        files = self.ranker_file, self.parser_file
        return _reader(*files, tuple(Path(file).stat().st_mtime_ns for file in files))

    @FREE_CORES.only()
    def read(self, documents: object, topic: object = None, max_words: int | None = DEFAULT_MAX_WORDS) -> Reading:
        """Clean, rank, select and parse for a summary of `max_words`; None fills the whole input."""
        checked, parsed = check_documents(documents), Topic.parse(topic)
        budget = Budget(self.model_max_length, self.model_max_length)
        if max_words is not None:
            check_max_words(max_words)
            if self.read_ratio is not None:
                budget = Budget(round(self.read_ratio * max_words) + _SPARE_WORDS, max_words)
        capacity = Capacity(
            self.model_max_length - 2, self.max_paragraphs, self.max_paragraph_tokens, self.count_tokens
        )
        return self.reader.read(checked, parsed, budget, capacity)

    def count_tokens(self, text: str) -> int:
        return len(text_tokens(self, " " + text)["input_ids"])

    def encode_summary(self, summary: str) -> list[int]:
        ids = text_tokens(self, summary)["input_ids"][: self.model_max_length - 2]
        return [self.bos_token_id, *ids, self.eos_token_id]

    def encode_example(self, example: Mapping[str, Any], max_words: int | None = DEFAULT_MAX_WORDS) -> Features:
        """For `Dataset.map`: `documents` and `topic` become inputs; `summary`, or the first of `summaries`, labels."""
        reading = self.read(example["documents"], example.get("topic"), example.get("max_words") or max_words)
        features = encode_reading(self, reading)
        if summary := example.get("summary") or next(iter(example.get("summaries") or ()), None):
            features["labels"] = self.encode_summary(summary)
        return features

    def prepare(
        self, documents: object, topic: object = None, max_words: int | None = DEFAULT_MAX_WORDS
    ) -> BatchEncoding:
        """Tensors for `model.generate(**inputs)`."""
        reading = self.read(documents, topic, max_words)
        if reading.status != "ok":
            raise TomdsError(f"there is nothing to summarize: {reading.status}")
        return BatchEncoding(TomdsCollator(self)([encode_reading(self, reading)]))


def tokenizer_of(model: PreTrainedModel) -> TomdsTokenizer:
    """The tokenizer saved where `model` was loaded from."""
    if not model.name_or_path:
        raise TomdsError("this model was not loaded from a folder, so it needs tokenizer= too")
    return TomdsTokenizer.from_pretrained(model.name_or_path, **model.hub_options)
