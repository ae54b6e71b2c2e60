"""The examples of an evaluation."""

from itertools import islice
from os import PathLike

from tomds.data.examples import Columns, Example, iter_rows
from tomds.data.records import Source
from tomds.errors import TomdsError


def load_examples(
    source: Source,
    *,
    split: str | None = None,
    columns: Columns | None = None,
    need_summaries: bool = True,
    limit: int | None = None,
) -> list[Example]:
    """The first `limit` examples of a file, a Hub dataset or an iterable of rows. The first bad row is an error."""
    examples = []
    for row in islice(iter_rows(source, split=split, columns=columns, need_summaries=need_summaries), limit):
        if isinstance(row, TomdsError):
            raise row
        examples.append(row)
    if not examples:
        raise TomdsError(f"{source if isinstance(source, str | PathLike) else 'The dataset'} holds no examples")
    return examples
