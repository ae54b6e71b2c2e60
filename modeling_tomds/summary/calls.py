"""The pipeline's call forms and limits, reduced to one kind of request."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tomds.errors import TomdsError
from tomds.limits import DEFAULT_MAX_WORDS
from tomds.text.documents import check_documents
from tomds.text.topic import Topic

_WORDS_PER_TOKEN = 0.75


class Request(NamedTuple):
    documents: list[str]
    topic: object
    max_words: int | None


def requests_of(inputs: object, topic: object, max_words: int | None) -> Iterator[Request]:
    if isinstance(inputs, str | Mapping):
        inputs = [inputs]
    if not isinstance(inputs, Iterable) or isinstance(inputs, bytes):
        raise TomdsError(f"expected text, a list of texts, or dicts with 'documents'; got {type(inputs).__name__}")
    texts: list[object] = []  # with a topic, they form one cluster
    has_clusters = False
    for index, item in enumerate(inputs):
        if isinstance(item, Mapping):
            has_clusters = True
            yield _cluster(item, index, topic, max_words)
        elif not isinstance(item, str):
            raise TomdsError(f"documents[{index}] must be a string, not {type(item).__name__}")
        elif topic is None:
            yield Request(check_documents(item), None, max_words)
        else:
            texts.append(item)
        if texts and has_clusters:
            raise TomdsError(f"item {index}: with topic=, give texts or dicts with 'documents', not both")
    if topic is not None and not has_clusters:
        yield Request(check_documents(texts), topic, max_words)


def _cluster(item: Mapping[str, Any], index: int, topic: object, max_words: int | None) -> Request:
    try:
        if "documents" not in item:
            raise TomdsError(f"the field 'documents' is missing; found {', '.join(map(repr, item)) or 'none'}")
        topic, own_words = item.get("topic") or topic, item.get("max_words")
        Topic.parse(topic)  # a bad one is refused here, where the item can be named
        return Request(check_documents(item["documents"]), topic, max_words if own_words is None else own_words)
    except TomdsError as error:
        raise TomdsError(f"item {index}: {error}") from None


def token_limit(options: Mapping[str, Any]) -> int | None:
    return options.get("max_new_tokens") or options.get("max_length")


def word_target(max_words: int | None, options: Mapping[str, Any]) -> int:
    """How many words to read for. A length in tokens that the caller gave takes the place of the default."""
    if max_words is not None:
        return max_words
    if limit := token_limit(options):
        return max(round(_WORDS_PER_TOKEN * limit), 1)
    return max(DEFAULT_MAX_WORDS, options.get("min_new_tokens") or options.get("min_length") or 0)
