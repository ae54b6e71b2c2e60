import pytest

from tomds.composition import compose
from tomds.paragraphs import read_paragraphs
from tomds.reader import Passage, Reading
from tomds.topic import Topic
from tomds.training.targets import supported_target


def reading_of(*edus):
    """One sentence, from (text, head, relation) for each of its EDUs."""
    texts, heads, relations = map(list, zip(*edus, strict=True))
    (paragraph,) = read_paragraphs([" ".join(texts)])
    spans = [(paragraph.text.index(text), paragraph.text.index(text) + len(text)) for text in texts]
    return Reading("ok", Topic(), [1], [Passage(paragraph, 0, 0.0, [0], spans, heads, relations)])


CLOSED = ("However, the flood also closed the Orlen Bridge (a landmark) in 1987,", -1, "root")


@pytest.mark.parametrize(
    ("clause", "relation", "reference", "ending"),
    [
        ("which angered local traders.", "evaluation", "A flood closed it.", "."),
        ("which angered local traders.", "evaluation", "It angered local traders.", ", which angered local traders."),
        ("if the records are right.", "contingency", "A flood closed it.", ", if the records are right."),
        ("according to one trader.", "attribution", "A flood closed it.", ", according to one trader."),
    ],
)
def test_a_target_drops_only_what_is_optional_and_unused(clause, relation, reference, ending):
    reading = reading_of(CLOSED, (clause, 0, relation))
    target = supported_target(reading, [reference])
    assert target == f"The flood closed the Orlen Bridge in 1987{ending}"
    assert compose(reading, target, "wording", bool)["sentences"][0]["origin"] == "written"


def test_the_best_sentence_is_shortened_if_nothing_else_fits():
    reading = reading_of(CLOSED, ("which angered local traders.", 0, "evaluation"))
    result = compose(reading, reading.passages[0].paragraph.text, "wording", lambda text: len(text.split()) <= 8)
    assert result["summary_text"] == "The flood closed the Orlen Bridge in 1987."
