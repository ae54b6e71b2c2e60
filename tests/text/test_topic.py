import pytest

from tomds import TomdsError
from tomds.text.topic import Topic


def test_every_form_gives_keywords_whose_weights_sum_to_one():
    assert Topic.parse(" flood\ndamage ") == Topic(("flood damage",), (1.0,))
    assert (
        Topic.parse(["trams", "floods"]) == Topic.parse(["floods", "trams"]) == Topic(("floods", "trams"), (0.5, 0.5))
    )
    assert Topic.parse({"floods": 1, "trams": 3, "bread": 0}) == Topic(("trams", "floods"), (0.75, 0.25))
    assert not any(map(Topic.parse, (None, "", [], {})))


@pytest.mark.parametrize(
    ("topic", "message"),
    [
        ("word " * 2000, "limit is 200"),
        (7, "not int"),
        ([7], "must be strings"),
        ({"a": -1}, "'a'"),
        ({"a": "1"}, "'a'"),
    ],
)
def test_a_bad_topic_is_explained(topic, message):
    with pytest.raises(TomdsError, match=message):
        Topic.parse(topic)
