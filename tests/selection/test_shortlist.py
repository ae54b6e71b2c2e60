"""The first pass. Its scores are dictated here, so that only the guarantees around them are tested."""

from itertools import permutations, product

import pytest
import torch

from tomds.selection.matching import topic_match
from tomds.text.topic import Topic

FILLER = [f"Plot {''.join(letters)} grew beans." for letters in product("bcdfg", repeat=3)]


@pytest.fixture
def shortlisted(ranker, read):
    """The ranker likes sentences the better, the earlier they are."""
    ranker.first_pass.forward = lambda features: -torch.arange(float(len(features)))

    def shortlisted(documents, topic, words=150):
        cluster = read(documents)
        return [cluster.sentences[row].text for row in ranker.shortlist(cluster, Topic.parse(topic), words).rows]

    return shortlisted


@pytest.fixture
def shares(ranker, read):
    """Of all words, only "bakery" and "oven" have like embeddings."""
    ids = torch.tensor([ranker.tokenizer.token_to_id(word) for word in ("bakery", "oven", "floods", "bridge")])
    weight = ranker.encoder.get_input_embeddings().weight.zero_()
    weight[ids] = torch.eye(weight.shape[1])[[0, 0, 1, 2]]
    return lambda documents, topic: topic_match(read(documents), Topic.parse(topic), ranker).shares.tolist()


def test_a_word_matches_by_its_meaning_though_less_than_by_its_stem(shares):
    same, synonym, other = shares("The ovens shut. The bakery shut. The bridge shut.", "oven")
    assert same > synonym > 0.5 and other == 0


def test_a_heading_matches_for_the_sentences_under_it(shares):
    heading, under, _, elsewhere = shares("## Bridge\n\nWork ends in May.\n\n## Floods\n\nWork ends in June.", "bridge")
    assert heading > under > elsewhere == 0


def test_a_heavier_keyword_counts_for_more(shares):
    oven, bridge = shares("The oven fell. The bridge fell.", {"oven": 1, "bridge": 3})
    assert bridge == pytest.approx(3 * oven) and oven > 0


@pytest.mark.parametrize("topic", ["IT", "US"])
def test_capitals_are_no_stop_words(shares, topic):
    assert shares(f"Sales in {topic} rose. It suits us.", topic) == pytest.approx([1, 0])


def test_a_topic_of_stop_words_matches_nothing(shares):
    assert shares("It suits us. The bread rose.", "it") == [0, 0]


def test_a_small_input_is_read_whole(shortlisted):
    assert shortlisted(" ".join(FILLER[:5]), "volcanoes") == FILLER[:5]


def test_a_match_by_meaning_is_kept_with_its_neighbours_however_low_its_score(shortlisted, shares):
    passage = ["Rain fell all night.", "The bakery burned.", "That was a false alarm."]
    found = shortlisted(" ".join([*FILLER, *passage]), "oven")
    assert found[-3:] == passage and len(found) < len(FILLER) / 2


def test_each_document_is_heard(shortlisted):
    assert "Zinc roofs last." in shortlisted([" ".join(FILLER), "Zinc roofs last."], "beans")


@pytest.mark.parametrize("odd", ["Hail ruined the crop.", "Plot 7 never grew 2 rows.", "Plot 7 grew no 2 rows."])
def test_a_template_does_not_crowd_out_the_line_that_differs(shortlisted, odd):
    lines = [f"Plot {number} grew {number % 9} rows." for number in range(200)]
    assert odd in shortlisted(" ".join([*lines[:100], odd, *lines[100:]]), None)


def test_the_order_of_the_documents_changes_nothing(shortlisted):
    documents = [" ".join(FILLER[start::3]) for start in range(3)]
    assert len({tuple(shortlisted(order, "beans")) for order in permutations(documents)}) == 1
