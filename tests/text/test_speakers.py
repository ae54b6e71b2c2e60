import pytest

from tomds.text.dialogue import fluent
from tomds.text.paragraphs import read_paragraphs


@pytest.mark.parametrize("frame", ["{}: {}", "[10:02] {}: {}", "{} (00:12): {}", "**{}:** {}", "{} (00:12):\n{}"])
def test_a_short_chat_has_speakers(read, frame):
    document = frame.format("Ann Oss", "Is it shut?") + "\n" + frame.format("Tom Price", "Yes. Since May.")
    found = read(document)
    assert found["Yes."].context.text == "Is it shut? > Tom Price"
    assert found["Since May."].context.text == "Tom Price"
    assert all(document[sentence.start : sentence.end] == text for text, sentence in found.items())


@pytest.mark.parametrize(
    "document",
    [
        "Methods: We ran it.\nResults: We won.",
        "Myth: You get ill.\nFact: You do not.",
        "Colour: red\nSize: 4\nColour: blue",
    ],
)
def test_labels_are_not_speakers(read, document):
    assert list(read(document)) == document.split("\n")


def test_hesitations_and_stutters_go():
    assert fluent("Um, so the the quay {vocalsound} floods, uh, I I think.") == "So the quay floods, I think."


@pytest.mark.parametrize(
    "text", ["It is 5 mm or 3 um.", "Four four seven.", "Uh-huh.", "He had had it in the ER.", "Log in in May."]
)
def test_words_that_only_look_like_them_stay(text):
    assert fluent(text) == text


@pytest.mark.parametrize(
    "quotation",
    [
        "On Mon, 1 Apr 2024 at 10:02, Raj <raj@example.org> wrote:\n> 500 will come.",
        "On Apr 1, 2024, at 10:02 AM, Raj wrote:\n\n> 500 will come.",
        "-----Original Message-----\nFrom: Raj\nSent: Monday, April 1, 2024 9:02 AM\nSubject: Launch\n\n500 will come.",
    ],
)
def test_a_quoted_mail_has_its_own_writer_and_date(read, quotation):
    found = read(f"From: Dana <d@example.org>\nDate: 3 April 2024\nSubject: Re: Launch\n\nIt is off.\n\n{quotation}")
    contexts = [found[text].context for text in ("It is off.", "500 will come.")]
    assert [(context.text, context.quote_depth) for context in contexts] == [
        ("Re: Launch > 2024-04-03 > Dana", 0),
        ("Re: Launch > 2024-04-01 > Earlier message > Raj", 1),
    ]


def test_a_lead_in_beside_a_labelled_answer_is_no_speaker():
    paragraphs = read_paragraphs(["Never:\n- Swim\n\nQ: Are dogs allowed?\nA: No."])
    assert [each.sentences[0].context.text for each in paragraphs] == ["", "Never:", "", "Are dogs allowed?"]
