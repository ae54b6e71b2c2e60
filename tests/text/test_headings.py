import pytest


@pytest.mark.parametrize(
    "document",
    [
        "# Orvane head lamps\n\n## Dunlin\n\nIt is red.\n\n## Petrel\n\nIt is blue.",
        "Orvane head lamps\n===\nDunlin\n---\nIt is red.\n\nPetrel\n---\nIt is blue.",
        "Orvane head lamps\n\nDunlin\n\nIt is red.\n\nPetrel\n\nIt is blue.",
        "Orvane head lamps\n\nDunlin\nIt is red.\nPetrel\nIt is blue.",
        "Orvane head lamps\n\n1. Dunlin\n\nIt is red.\n\n2. Petrel\n\nIt is blue.",
        "Orvane head lamps\n\nDunlin:\n\nIt is red.\n\nPetrel:\n\nIt is blue.",
        "---\ntitle: 'Orvane head lamps'\n---\n**Dunlin**\n\nIt is red.\n\n**Petrel**\n\nIt is blue.",
    ],
)
def test_title_and_headings(read, document):
    found = read(document)
    context = found["It is blue."].context
    assert context.text.rstrip(":") == "Orvane head lamps > Petrel"
    assert context.title == "Orvane head lamps"
    assert found["Orvane head lamps"].form == "heading"
    assert found["Orvane head lamps"].context.text == ""


@pytest.mark.parametrize("mark", ["# ", ""])
def test_the_first_of_equal_headings_is_no_title(read, mark):
    found = read(f"{mark}Common myths\n\nIt harms.\n\n{mark}Facts\n\nIt is tested.")
    assert [found[text].context.text for text in ("It harms.", "It is tested.")] == ["Common myths", "Facts"]


def test_a_record_keeps_its_title(read):
    context = read("# Petrel\n\nIt is blue.", title="Lamps")["It is blue."].context
    assert (context.title, context.headings) == ("Lamps", ("Petrel",))


@pytest.mark.parametrize(
    "document",
    [
        "Terrible service",
        "Fix the gate\n\nPaint the shed\n\nCall the vet",
        "We met.\n\nServer outage lasted nine hours\n\nThe team had lunch.",
        'He ran.\n\n"Wait for me—"\n\nShe did not.\n\n"Why?"\n\nHe fell.',
    ],
)
def test_notes_and_dialogue_are_not_headings(read, document):
    assert {(sentence.form, sentence.context.text) for sentence in read(document).values()} == {("prose", "")}


@pytest.mark.parametrize(
    "frame", ["{}\n\n{}", "{}\n{}", "## {}\n{}", "Q: {}\nA: {}", "{} {}", "**Q:** {}\n\n**A:** {}", "Q: {} A: {}"]
)
def test_an_answer_has_its_question(read, frame):
    found = read(frame.format("Is tap water safe?", "No.") + "\n\n" + frame.format("Is bottled water safe?", "Yes."))
    assert [found[text].context.text for text in ("No.", "Yes.")] == ["Is tap water safe?", "Is bottled water safe?"]
    assert found["No."].context.question == "Is tap water safe?"


def test_lines_with_a_colon_head_sections_of_prose(read):
    prose = "The lamp was tried for a month in the caves under the hill by three people."
    found = read(f"Pros:\n\n{prose}\n\nIt is bright.\n\nCons:\n\n{prose}\n\nIt is heavy.")
    assert [found[text].context.text for text in ("It is bright.", "It is heavy.")] == ["Pros:", "Cons:"]
