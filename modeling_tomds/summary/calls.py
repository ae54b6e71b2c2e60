"""The pipeline's call forms and limits, reduced to one kind of request."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any, NamedTuple

from tomds.errors import TomdsError
from tomds.limits import DEFAULT_MAX_WORDS
from tomds.text.documents import Document, check_documents, is_record
from tomds.text.topic import Topic

Options = dict[str, Any]

_WORDS_PER_TOKEN = 0.75


class Request(NamedTuple):
    documents: list[Document]
    topic: object
    max_words: int | None


def is_stream(inputs: object) -> bool:
    return isinstance(inputs, Iterable) and not isinstance(inputs, Sized)


def requests_of(inputs: object, topic: object, max_words: int | None) -> Iterator[Request]:
    if isinstance(inputs, str | Mapping | Document):
        inputs = [inputs]
    elif isinstance(inputs, Sized) and not isinstance(inputs, Iterable) and hasattr(inputs, "__getitem__"):
        inputs = map(inputs.__getitem__, range(len(inputs)))  # a PyTorch dataset, such as `KeyDataset`
    if not isinstance(inputs, Iterable) or isinstance(inputs, bytes):
        raise TomdsError(f"expected text, a list of texts, or dicts with 'documents'; got {type(inputs).__name__}")
    texts: list[object] = []  # with a topic, they form one cluster
    has_clusters = False
    for index, item in enumerate(inputs):
        if isinstance(item, Mapping) and not is_record(item):
            has_clusters = True
            yield _cluster(item, index, topic, max_words)
        elif not isinstance(item, str | Mapping | Document):
            raise TomdsError(f"documents[{index}] must be a string or a record, not {type(item).__name__}")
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
            found = ", ".join(map(repr, item)) or "none"
            raise TomdsError(f"the field 'documents' is missing, and so is a record's 'text'; found {found}")
        topic, own_words = item.get("topic") or topic, item.get("max_words")
        Topic.parse(topic)  # a bad one is refused here, where the item can be named
        return Request(check_documents(item["documents"]), topic, max_words if own_words is None else own_words)
    except TomdsError as error:
        raise TomdsError(f"item {index}: {error}") from None


def lengths_of(options: Options) -> Options:
    """The options, over those of any generation config among them."""
    config = options.get("generation_config")
    return {**(config.to_diff_dict() if config else {}), **options}


def token_limit(options: Options) -> int | None:
    return lengths_of(options).get("max_new_tokens") or lengths_of(options).get("max_length")


def word_target(max_words: int | None, options: Options) -> int:
    """How many words to read for. A length in tokens that the caller gave takes the place of the default."""
    if max_words is not None:
        return max_words
    if limit := token_limit(options):
        return max(round(_WORDS_PER_TOKEN * limit), 1)
    return max(DEFAULT_MAX_WORDS, *(lengths_of(options).get(name) or 0 for name in ("min_new_tokens", "min_length")))
