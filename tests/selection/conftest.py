import pytest

from tomds.selection.cluster import Cluster
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selector import Selector
from tomds.text.documents import check_documents


@pytest.fixture(scope="session")
def read():
    return lambda documents: Cluster.read(check_documents(documents))


@pytest.fixture
def ranker(tiny_reader):
    return SentenceRanker.load(tiny_reader["ranker_file"], "float32")


@pytest.fixture
def selector(tiny_reader):
    return Selector.load(tiny_reader["selector_file"], "float32")
