import pytest

from tomds.text.documents import Document
from tomds.text.paragraphs import split_paragraphs


@pytest.fixture
def read():
    """A document's sentences by their text."""

    def sentences(text, **record):
        paragraphs = split_paragraphs(Document(text, **record))
        return {sentence.text: sentence for paragraph in paragraphs for sentence in paragraph.sentences}

    return sentences
