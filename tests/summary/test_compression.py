import pytest

from tomds.pipeline_tomds import TomdsPipeline
from tomds.summary.composition import compose
from tomds.summary.reader import Passage, Reading
from tomds.text.paragraphs import read_paragraphs
from tomds.text.topic import Topic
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


def test_a_skipped_sentence_comes_back_shortened():
    (sentence,) = compose(reading_of(CLOSED, ("if we are right.", 0, "contingency")), "", "wording", bool)["sentences"]
    assert sentence["text"] == "The flood closed the Orlen Bridge in 1987, if we are right."
    assert sentence["origin"] == "replaced"


def test_the_best_sentence_is_shortened_if_nothing_else_fits():
    reading = reading_of(CLOSED, ("which angered local traders.", 0, "evaluation"))
    result = compose(reading, reading.passages[0].paragraph.text, "wording", lambda text: len(text.split()) <= 8)
    assert result["summary_text"] == "The flood closed the Orlen Bridge in 1987."


@pytest.mark.parametrize(
    ("sentence", "shortened"),
    [
        (
            "Steroids, such as prednisone, are given for cysts in the brain.",
            "Steroids are given for cysts in the brain.",
        ),
        ("The bridge—a landmark—was closed by the flood of 1987.", "The bridge was closed by the flood of 1987."),
        ("Despite the cost, the council approved a new flood wall.", "The council approved a new flood wall."),
        ("In most towns, however, the toll is two crowns.", "In most towns, the toll is two crowns."),
        ("The bridge, also called Mill Bridge, was closed by the flood.", "The bridge was closed by the flood."),
        ("In this paper we test the old Orlen Bridge (Vesk, 1987).", "We test the old Orlen Bridge."),
        ("The new bridge, on the other hand, carries two tram lines.", "The new bridge carries two tram lines."),
        ("Towns may share a wall or, indeed, build their own.", "Towns may share a wall or build their own."),
        ("They tried the same thing for the ICSI - OGI front - end.", None),
        ("The council, at its meeting in May last year, called for a new flood wall.", None),
        ("The bridge was built to fail in the first big flood, a rival firm said.", None),
        ("Most of the falcons in the valley feed on birds, such as doves, but some hunt bats.", None),
        ("Harm from long exposure to the most toxic metals, such as lead, results mainly from burning.", None),
        ("The metal forms titanium(III) chloride in acid.", None),
        ("The council did not close the old bridge in order to save money.", None),
        ("When it rains hard on low streets such as Quay Street, the water rises.", None),
        ("Although the mayor objected, he signed the order that day.", None),
    ],
)
def test_what_rules_alone_leave_out(sentence, shortened):
    assert supported_target(reading_of((sentence, -1, "root")), ["Nothing."]) == (shortened or sentence)


@pytest.mark.parametrize(
    ("first", "last", "relation"),
    [
        ("Many drugs are used to relieve the symptoms,", "but none works for everyone.", "adversative"),
        ("The law punishes selling tickets, buying tickets,", "and printing tickets.", "joint"),
        ("The long speech of the old mayor is said to have inspired many traders", "to leave the town.", "purpose"),
        ("The firm that built the first two bridges of the town has ambitions", "to build a third.", "purpose"),
        ("With a sudden lurch that threw Dan against the bars,", "the cage shot through the wall.", "elaboration"),
        ("The traders of Quay Street and many others,", "as you know, have called for a wall.", "context"),
        ("Everybody in the town was excited about what could be done with pumps—pumps", "to drain it.", "purpose"),
    ],
)
def test_a_clause_that_the_rest_needs_stays(first, last, relation):
    assert supported_target(reading_of((first, -1, "root"), (last, 0, relation)), ["Nothing."]) == f"{first} {last}"


@pytest.mark.parametrize(("bonus", "origin"), [(0.0, "replaced"), (100.0, "written")])
def test_the_draft_bonus_steers_even_a_random_model(build_tiny, cases, bonus, origin):
    summarize = TomdsPipeline(*build_tiny(support_check="wording", draft_bonus=bonus), task="summarization")
    (result,) = summarize("The Orlen Bridge (a landmark) carries two tram lines over the Vesk River.", topic=cases.T)
    assert [sentence["origin"] for sentence in result["sentences"]] == [origin]
