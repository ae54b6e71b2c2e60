"""`pipeline("summarization")` with a topic."""

from collections.abc import Iterable, Iterator, Sized
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import torch
from huggingface_hub import CommitInfo
from transformers import LogitsProcessorList, Pipeline, PreTrainedModel

from tomds.errors import TomdsError
from tomds.network.drafts import DraftGuide
from tomds.network.generation import check_lengths
from tomds.result import Result
from tomds.runtime.acceleration import Accelerated
from tomds.runtime.free_cores import FREE_CORES
from tomds.saving.publishing import push_to_hub
from tomds.summary.analysis import describe
from tomds.summary.calls import Request, requests_of, token_limit, word_target
from tomds.summary.composition import compose
from tomds.summary.compression import shortest
from tomds.summary.inputs import TomdsCollator, encode_reading, text_tokens
from tomds.summary.output_vocabulary import wording_vocabulary
from tomds.summary.reader import Reading
from tomds.summary.support import CHECKS, evidence_of
from tomds.text.documents import check_documents
from tomds.text.words import count_words
from tomds.tokenization_tomds import TomdsTokenizer, tokenizer_of

# The classic pipeline's options that have nothing left to do: no input is too long, and text is all that comes back.
_CLASSIC_OPTIONS = ("truncation", "clean_up_tokenization_spaces", "return_text", "num_workers")
_TOKENS_PER_WORD = 2.5  # generous: the word limit is applied to whole sentences afterwards
_LONGEST_REWRITE = 1.3  # times its input; past that, a model is going round in circles


class Job(NamedTuple):
    reading: Reading
    max_words: int | None  # None where the caller's limit is in tokens alone
    target: int


class TomdsPipeline(Pipeline):
    _load_tokenizer = None  # optional, so that a model instance needs none beside it
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    tokenizer: TomdsTokenizer

    def __init__(self, model: PreTrainedModel, tokenizer: Any = None, precision: str = "auto", **kwargs: Any) -> None:
        if model.config.model_type != "tomds":
            raise TomdsError(f"this summarization pipeline needs a TOMDS model, not {model.config.model_type!r}")
        if tokenizer is None:
            tokenizer = tokenizer_of(model)
        self._accelerated = Accelerated(precision, keep_dtype=isinstance(kwargs.get("dtype"), torch.dtype))
        super().__init__(model, tokenizer, **kwargs)

    def __call__(self, inputs: object, **kwargs: Any) -> list[Result] | Iterator[Result]:
        """Summarize; see docs/use.md for the call forms. A stream of clusters gives a stream of results.

        Args:
            topic: a phrase, a question, a list of keywords or `{keyword: weight}`.
            max_words: a ceiling; 120 unless a limit in tokens is given.
            check: "wording", "facts" or "off"; the model's config has the default.
            batch_size: clusters to decode at once.
            Anything else goes to `generate()`.
        """
        options = {**self._forward_params, **self._sanitize_parameters(**kwargs)[1]}
        batch_size = options.pop("batch_size", None) or self._batch_size or 1
        check = options.pop("check", self.model.config.support_check)
        if check not in CHECKS:
            raise TomdsError(f"check must be one of {', '.join(CHECKS)}, not {check!r}")
        topic = options.pop("topic", None)
        requests: Iterable[Request] = requests_of(inputs, topic, options.pop("max_words", None))
        check_lengths(options)
        if isinstance(inputs, list | tuple):
            requests = list(requests)  # a bad item is named before any work is done
        results = self._results(iter(requests), batch_size, check, options)
        return results if isinstance(inputs, Iterable) and not isinstance(inputs, Sized) else list(results)

    def analyze(self, documents: object, topic: object = None, max_words: int | None = None) -> Result:
        """The passages that a summary of `max_words` reads, with their discourse; by default, all that fit."""
        checked = check_documents(documents)
        return describe(self.tokenizer.read(checked, topic, max_words), [each.text for each in checked])

    def push_to_hub(self, repo_id: str, **options: Any) -> CommitInfo:
        """Publish the model with this pipeline's tokenizer; see the model's `push_to_hub`."""
        return push_to_hub(self.model, self.tokenizer, repo_id, **options)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[Result, Result, Result]:
        options = {**kwargs.pop("generate_kwargs", {}), **kwargs}
        return {}, {name: value for name, value in options.items() if name not in _CLASSIC_OPTIONS}, {}

    def _results(self, requests: Iterator[Request], batch_size: int, check: str, options: Result) -> Iterator[Result]:
        config = options.get("generation_config")
        lengths = {**(config.to_diff_dict() if config else {}), **options}
        if (lengths.get("num_return_sequences") or 1) > 1:
            raise TomdsError("the pipeline gives one summary a cluster; call model.generate() for more")
        while jobs := [self.preprocess(request, lengths) for request in islice(requests, batch_size)]:
            readable = [job for job in jobs if job.reading.status == "ok"]
            texts = iter(self._forward(readable, check, options, lengths) if readable else ())
            for job in jobs:
                yield self.postprocess(job, next(texts) if job.reading.status == "ok" else "", check, lengths)

    def preprocess(self, request: Request, lengths: Result) -> Job:
        target = word_target(request.max_words, lengths)
        reading = self.tokenizer.read(request.documents, request.topic, target)
        return Job(reading, request.max_words if token_limit(lengths) else target, target)

    @FREE_CORES.only()
    def _forward(self, jobs: list[Job], check: str, options: Result, lengths: Result) -> list[str]:
        room = self.model.config.max_position_embeddings - 1
        limits = [min(token_limit(lengths) or round(_TOKENS_PER_WORD * job.target) + 64, room) for job in jobs]
        examples = [encode_reading(self.tokenizer, job.reading) for job in jobs]
        if check == "wording":
            for index, (job, example) in enumerate(zip(jobs, examples, strict=True)):
                example["draft_ids"] = self.tokenizer.encode_summary(" ".join(map(shortest, evidence_of(job.reading))))
                example["output_vocabulary"] = wording_vocabulary(self.tokenizer, example["input_ids"])
                limits[index] = min(limits[index], round(_LONGEST_REWRITE * len(example["input_ids"])))
            options = self._guided([example["draft_ids"] for example in examples], options)
        batch = TomdsCollator(self.tokenizer)(examples)
        fewest = max(lengths.get(name) or 0 for name in ("min_length", "min_new_tokens"))
        options = {**options, "max_length": None, "max_new_tokens": max(*limits, fewest)}
        model = self._accelerated(self.model)
        with torch.inference_mode():
            output = model.generate(**self._ensure_tensor_on_device(batch, model.device), **options)
        sequences = getattr(output, "sequences", output)
        return [
            self.tokenizer.decode(ids[: limit + 1], skip_special_tokens=True, clean_up_tokenization_spaces=False)
            for ids, limit in zip(sequences, limits, strict=True)
        ]

    def _guided(self, drafts: list[list[int]], options: Result) -> Result:
        config = self.model.config
        guide = DraftGuide([[config.decoder_start_token_id, *draft] for draft in drafts], config.draft_bonus)
        return {**options, "logits_processor": LogitsProcessorList([guide, *(options.get("logits_processor") or ())])}

    def postprocess(self, job: Job, written: str, check: str, lengths: Result) -> Result:
        return compose(job.reading, written, check, partial(self._fits, job.max_words, token_limit(lengths)))

    def _fits(self, max_words: int | None, max_tokens: int | None, text: str) -> bool:
        if max_words is not None and count_words(text) > max_words:
            return False
        return max_tokens is None or len(text_tokens(self.tokenizer, text)["input_ids"]) <= max_tokens
