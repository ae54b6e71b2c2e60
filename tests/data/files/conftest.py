import io

import pytest

from tomds.data.files.formats import read_documents


@pytest.fixture
def documents():
    """Reads text, bytes, or an object of an Office library."""

    def read(file, data, **options):
        if hasattr(data, "save"):
            data.save(buffer := io.BytesIO())
            data = buffer.getvalue()
        return read_documents(file, data.encode() if isinstance(data, str) else data, **options)

    return read


@pytest.fixture
def blocks(documents):
    """The paragraphs, items, headings and tables of a file's only document."""

    def read(file, data, **options):
        [document] = documents(file, data, **options)
        return document.text.strip().split("\n\n")

    return read
