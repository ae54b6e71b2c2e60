import pytest

from tomds import TomdsCollator


@pytest.fixture
def tiny(build_tiny):
    return build_tiny()


@pytest.fixture(scope="session")
def examples(build_tiny, cases):
    """Features of three clusters that differ in every size; the last has no topic."""
    _, tokenizer = build_tiny()
    rows = [
        {"documents": [cases.A, cases.B], "topic": cases.T, "summary": cases.B},
        {"documents": [cases.C], "topic": {"bakery": 2, "rye bread": 1}, "summary": "Rye bread."},
        {"documents": [cases.A, cases.B, cases.C], "summary": cases.A},
    ]
    return [tokenizer.encode_example(row) for row in rows]


@pytest.fixture
def collate(tiny):
    def collated(*rows, labels=True):
        return {name: value for name, value in TomdsCollator(tiny[1])(rows).items() if labels or name != "labels"}

    return collated
