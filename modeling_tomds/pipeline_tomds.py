"""`pipeline("summarization")` with a topic."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from huggingface_hub import CommitInfo
from transformers import Pipeline, PreTrainedModel

from tomds.errors import TomdsError
from tomds.network.encoder import TomdsEncoderOutput
from tomds.network.generation import check_lengths
from tomds.result import Result
from tomds.runtime.acceleration import Accelerated
from tomds.runtime.free_cores import FREE_CORES
from tomds.saving.publishing import push_to_hub
from tomds.summary.assignments import Assignment, encode_assignments, is_cut
from tomds.summary.calls import Options, lengths_of, token_limit
from tomds.summary.composition import Claim, compose
from tomds.summary.inputs import Features, TomdsCollator, encode_passages
from tomds.summary.ladder import Job, Thresholds, climb
from tomds.summary.reader import Reader, shared_reader
from tomds.summary.summarizer import QuotingSummarizer
from tomds.summary.whole_text import mended, traced
from tomds.tokenization_tomds import TomdsTokenizer, tokenizer_of

# Options of the classic pipeline and of loading that have nothing left to do: no input is too long, and only text
# comes back.
_IDLE_OPTIONS = (
    "truncation", "clean_up_tokenization_spaces", "return_text", "return_tensors", "num_workers", "local_files_only",
)  # fmt: skip
_LENGTHS = ("min_length", "min_new_tokens", "max_length", "max_new_tokens")
_TOKENS_PER_WORD = 2.5  # generous: the word limit is applied to whole sentences afterwards
_SENTENCES_AT_ONCE = 32
_ADDED_TOKENS = 32  # past its evidence's length and these, a sentence is going round in circles


class TomdsPipeline(QuotingSummarizer, Pipeline):
    _load_tokenizer = None  # optional, so that a model instance needs none beside it
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    tokenizer: TomdsTokenizer

    def __init__(self, model: PreTrainedModel, tokenizer: Any = None, precision: str = "auto", **kwargs: Any) -> None:
        if model.config.model_type != "tomds":
            raise TomdsError(f"this summarization pipeline needs a TOMDS model, not {model.config.model_type!r}")
        if tokenizer is None:
            tokenizer = tokenizer_of(model)
        self._accelerated = Accelerated(precision, keep_dtype=isinstance(kwargs.get("dtype"), torch.dtype))
        Pipeline.__init__(self, model, tokenizer, **kwargs)

    @property
    def reader(self) -> Reader:
        return shared_reader(self.tokenizer.reader_files, self._accelerated.precision)

    def __call__(self, inputs: object, **kwargs: Any) -> list[Result] | Iterator[Result]:
        """Summarize; see docs/use.md for the call forms. A stream of clusters gives a stream of results.

        Args:
            topic: a phrase, a question, a list of keywords or `{keyword: weight}`.
            max_words: a ceiling; 120 unless a limit in tokens is given.
            check: "wording", "facts" or "off"; the model's config has the default.
            by_document: answer from each document by itself.
            batch_size: clusters to write for at once.
            Anything else goes to `generate()`.
        """
        defaults = {"check": self.model.config.support_check, "batch_size": self._batch_size}
        options = {**defaults, **self._forward_params, **self._sanitize_parameters(**kwargs)[1]}
        check_lengths(options)
        if (lengths_of(options).get("num_return_sequences") or 1) > 1:
            raise TomdsError("the pipeline gives one summary a cluster; call model.generate() for more")
        return self.summarize(inputs, options)

    def push_to_hub(self, repo_id: str, **options: Any) -> CommitInfo:
        """Publish the model with this pipeline's tokenizer; see the model's `push_to_hub`."""
        return push_to_hub(self.model, self.tokenizer, repo_id, **options)

    def count_tokens(self, text: str) -> int:
        return self.tokenizer.count_tokens(text)

    @FREE_CORES.only()
    def write(self, jobs: list[Job], check: str, options: Options) -> list[list[Claim]]:
        if check == "wording":
            return super().write(jobs, check, options)
        config, task = self.model.config, self.tokenizer.sentence_task
        thresholds = Thresholds(config.written_support, config.edited_support) if check == "facts" else None
        if task is None:
            return self._write_whole(jobs, thresholds, options)
        write = partial(self._write_sentences, options)
        rewrites = climb(jobs, task, write, lambda: self.reader.checker, thresholds)
        return [compose(job.reading, job.fits, found) for job, found in zip(jobs, rewrites, strict=True)]

    def _write_sentences(self, options: Options, assignments: list[Assignment]) -> list[str]:
        """The caller's lengths are for the whole summary, not for each sentence."""
        options = {**options, **dict.fromkeys(_LENGTHS)}
        written = []
        for start in range(0, len(assignments), _SENTENCES_AT_ONCE):
            batch = assignments[start : start + _SENTENCES_AT_ONCE]
            examples = self.preprocess(batch)
            longest = max(sum(edu >= 0 for edu in example["edu_ids"]) for example in examples) + _ADDED_TOKENS
            encoded = {} if self.model.config.use_sentence_graph else {"encoder_outputs": self._encoded(examples)}
            rows = self._forward(examples, longest, options | encoded)
            for given, ids in zip(batch, rows, strict=True):
                is_whole = self.tokenizer.eos_token_id in ids[1:] and not is_cut(self.tokenizer, given)
                written.append(self.postprocess(ids) if is_whole else "")
        return written

    @torch.inference_mode()
    def _encoded(self, examples: list[Features]) -> TomdsEncoderOutput:
        """Singly, since padding would cost as much as text."""
        encoder = self._accelerated(self.model).encoder
        return TomdsEncoderOutput.stacked([encoder(**self._collated([example])) for example in examples])

    def _write_whole(self, jobs: list[Job], thresholds: Thresholds | None, options: Options) -> list[list[Claim]]:
        read = [self.tokenizer.passages(job.reading, job.words, self.reader) for job in jobs]
        examples = [
            encode_passages(self.tokenizer, each, job.reading.topic) for each, job in zip(read, jobs, strict=True)
        ]
        limits = [token_limit(options) or round(_TOKENS_PER_WORD * job.words) + 64 for job in jobs]
        fewest = max(lengths_of(options).get(name) or 0 for name in ("min_length", "min_new_tokens"))
        written = self._forward(examples, max(*limits, fewest), options)
        claims = []
        for job, (passages, _), ids, limit in zip(jobs, read, written, limits, strict=True):
            rows = [row for passage in passages for row in passage.rows]
            checker = self.reader.checker if thresholds else None
            found = traced(self.postprocess(ids[: limit + 1]), job.reading.cluster, rows, checker)
            claims.append(mended(job.reading, found, thresholds.written if thresholds else 0, job.fits))
        return claims

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[Options, Options, Options]:
        options = {**kwargs.pop("generate_kwargs", {}), **kwargs}
        if options.get("return_tensors"):
            raise TomdsError("the pipeline gives cited text; call model.generate() for tensors")
        return {}, {name: value for name, value in options.items() if name not in _IDLE_OPTIONS}, {}

    def preprocess(self, assignments: list[Assignment]) -> list[Features]:
        return encode_assignments(self.tokenizer, self.reader.parser, assignments)

    def _forward(self, examples: list[Features], most_tokens: int, options: Options) -> list[list[int]]:
        most_tokens = min(most_tokens, self.model.config.max_position_embeddings - 1)
        options = {**options, "max_length": None, "max_new_tokens": most_tokens}
        if lengths_of(options).get("stop_strings"):
            options["tokenizer"] = self.tokenizer
        with torch.inference_mode():
            output = self._accelerated(self.model).generate(**self._collated(examples), **options)
        return getattr(output, "sequences", output).tolist()

    def _collated(self, examples: list[Features]) -> dict[str, Any]:
        return self._ensure_tensor_on_device(TomdsCollator(self.tokenizer)(examples), self.model.device)

    def postprocess(self, ids: list[int]) -> str:
        return self.tokenizer.decode(ids, skip_special_tokens=True, clean_up_tokenization_spaces=False).strip()
