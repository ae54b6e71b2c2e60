"""The check and the citations, on sentences that a model might have written."""

import pytest

from tomds.summary.composition import compose
from tomds.summary.reader import Passage, Reading
from tomds.text.paragraphs import Paragraph, Sentence, read_paragraphs
from tomds.text.topic import Topic
from tomds.text.words import count_words

DOCUMENTS = [
    "The Orlen Bridge opened in 1931. It is 412 metres long and carries two tram lines over the Vesk River.",
    "Floods closed the Orlen Bridge in 1987, which angered traders. "
    "Repairs took 14 months and cost 3.5 million crowns.",
    "The Orlen Bridge opened in 1934 and is 380 metres long.",
    "The mayor did not approve the toll, but the council raised it. If the river rises, the quay may flood.",
]


def reading_of(paragraphs):
    ranks = iter(range(100))
    passages = [
        Passage(
            paragraph,
            index,
            0.0,
            [next(ranks) for _ in paragraph.sentences],
            [(0, len(paragraph.text))],
            [-1],
            ["root"],
        )
        for index, paragraph in enumerate(paragraphs)
    ]
    return Reading("ok", Topic(), [1] * len(paragraphs), passages)


def summary(written, check="facts", max_words=100):
    return compose(reading_of(read_paragraphs(DOCUMENTS)), written, check, lambda text: count_words(text) <= max_words)


def texts(result, origin):
    return [sentence["text"] for sentence in result["sentences"] if sentence["origin"] == origin]


def quoted(sentence):
    return [DOCUMENTS[span["document"]][span["start"] : span["end"]] for span in sentence["sources"]]


@pytest.mark.parametrize("check", ["wording", "facts"])
@pytest.mark.parametrize(
    ("written", "count"),
    [
        ("Floods closed the Orlen Bridge in 1987.", 1),
        ("The Orlen Bridge is 412 metres long.", 2),
        ("The mayor did not approve the toll.", 1),
        ("The council raised it.", 1),
    ],
)
def test_a_true_sentence_stays_and_is_cited(written, count, check):
    (sentence,) = (each for each in summary(written, check)["sentences"] if each["origin"] == "written")
    assert (sentence["text"], len(sentence["sources"])) == (written, count)


FALSE_FACTS = [
    "The Orlen Bridge opened in 1934 and is 412 metres long.",
    "Floods closed the Orlen Bridge in 1978.",
    "Floods closed the Orlen Bridge in London in 1987.",
    "Floods closed the Orlen Bridge in May 1987.",
    "Repairs took three months.",
    "Floods did not close the Orlen Bridge in 1987.",
    "The mayor approved the toll.",
    "The mayor approved the toll, but the council did not raise it.",
]
FALSE_WORDING = [
    "Floods destroyed the Orlen Bridge in 1987.",
    "Repairs cost 14 million crowns.",
    "Traders closed the Orlen Bridge in 1987.",
    "The quay may flood.",
    "Floods closed the Orlen Bridge in.",
    "If the river rises, the quay will flood.",
    "Floods closed the Orlen Bridge before 1987.",
]


@pytest.mark.parametrize(
    ("written", "check"),
    [(text, "facts") for text in FALSE_FACTS] + [(text, "wording") for text in FALSE_FACTS + FALSE_WORDING],
)
def test_a_false_sentence_gives_way_to_the_sources_own(written, check):
    result = summary(written, check)
    assert texts(result, "replaced") and not texts(result, "written")
    for sentence in result["sentences"]:
        (source,) = quoted(sentence)
        assert sentence["text"] in (source, source.replace(", which angered traders", ""))


def test_under_the_wording_check_skipped_sentences_come_back_in_source_order():
    result = summary("Floods closed the Orlen Bridge in 1987. The Orlen Bridge opened in 1931.", "wording", 28)
    assert result["summary_text"] == f"{DOCUMENTS[0]} Floods closed the Orlen Bridge in 1987."


def test_the_check_can_be_switched_off():
    assert summary(FALSE_FACTS[1], "off")["summary_text"] == FALSE_FACTS[1]


def test_padding_and_repeats_go_but_dissent_stays():
    written = f"The Orlen Bridge opened in 1931. Visit us online today. The Orlen Bridge opened in 1931. {DOCUMENTS[2]}"
    assert summary(written)["summary_text"] == f"The Orlen Bridge opened in 1931. {DOCUMENTS[2]}"


def test_a_sentence_gives_way_to_one_that_says_it_in_full():
    full = "Floods closed the Orlen Bridge in 1987, which angered traders."
    assert summary(f"Floods closed the Orlen Bridge in 1987. {full}")["summary_text"] == full


def test_a_sentence_that_was_cut_off_is_completed():
    assert (
        summary("Repairs took 14 months and")["summary_text"] == "Repairs took 14 months and cost 3.5 million crowns."
    )


def test_a_pronoun_follows_its_antecedent_or_goes():
    first, second = (sentence.text for sentence in read_paragraphs(DOCUMENTS)[0].sentences)
    other = "The council raised it."
    assert summary(f"{first} {second} {other}")["summary_text"] == f"{first} {second} {other}"
    assert summary(f"{other} {second}")["summary_text"] == other


def test_a_limit_that_no_sentence_meets_has_its_own_status():
    assert summary(DOCUMENTS[0], max_words=8)["summary_text"] == "The Orlen Bridge opened in 1931."
    result = summary(DOCUMENTS[0], max_words=3)
    assert (result["status"], result["summary_text"]) == ("limit_too_small", "")


def test_a_speaker_is_cited_and_cannot_be_swapped():
    turns = [
        Paragraph((Sentence(0, 20, 35, "We need a wall."),), Sentence(0, 0, 6, "Voice A")),
        Paragraph((Sentence(0, 43, 59, "Walls cost money."),), Sentence(0, 36, 42, "Voice D")),
    ]
    true, _ = compose(reading_of(turns), 'Voice A said, "We need a wall."', "wording", bool)["sentences"]
    assert true["origin"] == "written"
    assert [(span["start"], span["end"]) for span in true["sources"]] == [(0, 6), (20, 35)]
    for check in ("wording", "facts"):
        swapped = compose(reading_of(turns), 'Voice D said, "We need a wall."', check, bool)
        assert swapped["sentences"][0]["text"] == "Voice A: We need a wall."
