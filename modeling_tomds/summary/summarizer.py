"""The calls that users make, as far as they need no writer: quoted summaries, `analyze` and `verify`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from tomds.errors import TomdsError
from tomds.limits import MAX_CHARACTERS
from tomds.result import Result, SummarySentence
from tomds.runtime.free_cores import FREE_CORES
from tomds.summary.analysis import describe
from tomds.summary.calls import Options, Request, is_stream, requests_of, token_limit, word_target
from tomds.summary.composition import Claim, compose
from tomds.summary.ladder import Job
from tomds.summary.reader import Reader, Reading
from tomds.summary.reporting import joined, result_of, sentence_of
from tomds.summary.whole_text import traced
from tomds.text.documents import Document, check_documents
from tomds.text.topic import Topic
from tomds.text.words import count_words

CHECKS = ("wording", "facts", "off")

_WORDS_FOR_EACH_DOCUMENT = 50
_FULL_ANALYSIS = 750  # words


class QuotingSummarizer:
    """It runs no decoder, and so needs no BART."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    @property
    def reader(self) -> Reader:
        return self._reader

    def __call__(self, inputs: object, **options: Any) -> list[Result] | Iterator[Result]:
        if options.setdefault("check", "wording") != "wording":
            raise TomdsError('this pipeline was loaded for check="wording", and has no writer')
        return self.summarize(inputs, options)

    def summarize(self, inputs: object, options: Options) -> list[Result] | Iterator[Result]:
        options = dict(options)
        if (check := options.pop("check")) not in CHECKS:
            raise TomdsError(f"check must be one of {', '.join(CHECKS)}, not {check!r}")
        by_document, batch_size = options.pop("by_document", False), options.pop("batch_size", None) or 1
        requests: Iterable[Request] = requests_of(inputs, options.pop("topic", None), options.pop("max_words", None))
        if isinstance(inputs, list | tuple):
            requests = list(requests)  # a bad item is named before any work is done
        results = self._results(iter(requests), batch_size, by_document, check, options)
        return results if is_stream(inputs) else list(results)

    def analyze(self, documents: object, topic: object = None, max_words: int | None = None) -> dict[str, Any]:
        """The plan of a summary of `max_words`, and its passages with their discourse; by default, a long one."""
        words = _FULL_ANALYSIS if max_words is None else max_words
        reading = self.reader.read(check_documents(documents), Topic.parse(topic), words, everything=max_words is None)
        return describe(reading, self.reader.parser, words)

    @FREE_CORES.only()
    def verify(self, text: str, documents: object) -> list[SummarySentence]:
        """Each sentence of any text, with its sources in the documents and its `support` from 0 to 1."""
        if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
            raise TomdsError(f"the text to verify must be a string of at most {MAX_CHARACTERS:,} characters")
        checked = check_documents(documents)
        reading = Reading("ok", Topic(), checked, self.reader.cluster(checked))
        return [sentence_of(reading, claim) for claim in traced(text, reading.cluster, None, self.reader.checker)]

    def write(self, jobs: list[Job], check: str, options: Options) -> list[list[Claim]]:
        return [compose(job.reading, job.fits) for job in jobs]

    def count_tokens(self, text: str) -> int:
        raise TomdsError('this pipeline was loaded for check="wording", and counts only words: give max_words')

    def _results(
        self, requests: Iterator[Request], batch_size: int, by_document: bool, check: str, options: Options
    ) -> Iterator[Result]:
        while batch := list(islice(requests, batch_size)):
            clusters = [list(self._jobs(request, by_document, options)) for request in batch]
            readable = [job for jobs in clusters for job in jobs if job.reading.status == "ok"]
            claims = iter(self.write(readable, check, options) if readable else ())
            for jobs in clusters:
                results = [
                    result_of(job.reading, next(claims) if job.reading.status == "ok" else [], index)
                    for index, job in enumerate(jobs)
                ]
                yield joined(results) if by_document else results[0]

    def _jobs(self, request: Request, by_document: bool, options: Options) -> Iterator[Job]:
        max_words, max_tokens = request.max_words, token_limit(options)
        if max_words is None and by_document and not max_tokens:
            max_words = _WORDS_FOR_EACH_DOCUMENT
        target = word_target(max_words, options)

        def fits(text: str) -> bool:
            is_short = count_words(text) <= target or (max_words is None and bool(max_tokens))
            return is_short and (not max_tokens or self.count_tokens(text) <= max_tokens)

        clusters: list[list[Document]] = [[each] for each in request.documents] if by_document else [request.documents]
        for documents in clusters:
            reading = self.reader.read(documents, Topic.parse(request.topic), target)
            yield Job(reading, target, fits)
