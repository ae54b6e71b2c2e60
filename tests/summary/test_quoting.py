"""What is put in front of a quoted sentence."""

import pytest

from tomds.summary.composition import Claim, compose
from tomds.summary.disputes import Dispute
from tomds.summary.headings import needed_headings
from tomds.text.context import Context
from tomds.text.paragraphs import Sentence

ADVICE = "Do not:\n- Take aspirin\n- Drive a car\n- Swim today\n\nRest for a week."
MYTHS = "## Myths\n\nBats are blind. Bulls hate red.\n\n## Facts\n\nOwls hunt at night."
BY_AGE = "## Adults\n\nDo not:\n- Drive a car\n\n## Children\n\nDo not:\n- Climb trees"
MEETING = (
    "Al: I want the blue one.\nBen: Can we ship in May?\nAl: No.\nBen: I am sorry.\nAl: All of the parts are late."
)


def edited(reading, row, text):
    return {(row,): Claim(text, (row,), "edited", 0.9)}


def test_an_item_keeps_its_lead_in(planned, said):
    assert said(planned(ADVICE, "Drive")) == ["do not drive a car"]


def test_items_of_one_list_are_one_sentence_that_cites_each(planned, said, within, row_of):
    reading = planned(ADVICE, "Drive", "aspirin", "Rest")
    assert said(reading) == ["do not take aspirin drive a car", "rest for a week"]
    assert compose(reading, within(50))[0].rows == tuple(row_of(reading.cluster, each) for each in ("aspirin", "Drive"))


@pytest.mark.parametrize("headings", [{}, {"Drive": ()}, {"Drive": (), "Climb": ()}])
def test_the_same_lead_in_under_another_heading_is_given_again(planned, said, headings):
    first, second = said(planned(BY_AGE, "Drive", "Climb", headings=headings))
    assert first.endswith("do not drive a car") and second.endswith("do not climb trees")


def test_a_heading_in_the_middle_of_a_list_does_not_cut_off_the_lead_in(planned, said):
    reading = planned(f"## Children\n\n{ADVICE}", "aspirin", "Drive", headings={"aspirin": ()})
    assert said(reading) == ["do not take aspirin", "children do not drive a car"]


def test_a_date_in_the_middle_of_a_list_does_not_cut_off_the_lead_in(planned, said):
    reading = planned({"text": ADVICE, "date": "2024-04-18"}, "aspirin", "Swim")
    assert said(reading) == ["do not take aspirin", "2024 04 18 do not swim today"]


def test_a_version_keeps_its_lead_in(planned, said, row_of):
    documents = [{"text": ADVICE, "date": "2024"}, {"text": "You may drive at once.", "date": "2020"}]
    reading = planned(documents, "aspirin", "Drive", "at once")
    reading.comparison.disputes.append(Dispute(tuple(row_of(reading.cluster, w) for w in ("Drive", "at once")), True))
    assert said(reading)[1:] == ["latest 2024 do not drive a car", "earlier 2020 you may drive at once"]


def test_a_heading_is_given_once_for_its_sentences(planned, said):
    assert said(planned(MYTHS, "Bats", "Bulls")) == ["myths bats are blind", "bulls hate red"]


def test_a_sentence_that_needs_no_heading_does_not_fall_under_the_last_one(planned, said):
    assert said(planned(MYTHS, "Bats", "Owls", headings={"Owls": ()}))[1] == "facts owls hunt at night"
    assert said(planned(MYTHS, "Owls", headings={"Owls": ()})) == ["owls hunt at night"]


def test_nor_under_another_documents(planned, said):
    reading = planned([MYTHS, {"text": "Moles dig.", "title": "Field notes"}], "Bats", "Moles", headings={"Moles": ()})
    assert said(reading) == ["myths bats are blind", "field notes moles dig"]


def test_prose_after_a_list_is_set_apart_from_its_lead_in(planned, said):
    reading = planned(f"## Recovery\n\n{ADVICE}", "aspirin", "Rest")
    assert said(reading)[1] == "recovery rest for a week"


def test_an_inner_heading_is_given_again_under_another_outer_one(planned, said):
    text = "## Basic\n\n### Setup fee\n\nYou pay 5 crowns.\n\n## Plus\n\n### Setup fee\n\nYou pay 9 crowns."
    reading = planned(text, "5", "9", headings={"5": ("Basic", "Setup fee"), "9": ("Plus", "Setup fee")})
    assert said(reading) == ["basic setup fee you pay 5 crowns", "plus setup fee you pay 9 crowns"]


def test_an_answer_keeps_its_question(planned, said):
    faq = "Q: Are dogs allowed?\nA: Only on a lead.\n\nQ: Are cats allowed?\nA: Never."
    assert said(planned(faq, "lead", "Never")) == ["are dogs allowed only on a lead", "are cats allowed never"]


def test_each_turn_has_its_speaker_and_a_short_reply_its_question(planned, said):
    assert said(planned(MEETING, "blue", "No.", "sorry", "late")) == [
        "al i want the blue one",
        "can we ship in may al no",
        "ben i am sorry",
        "al all of the parts are late",
    ]


def test_a_table_row_has_its_column_names(planned, said):
    table = "| Model | Load (kg) |\n|---|---|\n| Heron | 750 |\n| Ibis | 900 |"
    assert said(planned(table, "Ibis")) == ["model ibis load kg 900"]


def test_only_a_relative_time_gets_the_date(planned, said):
    notice = {"text": "The quay flooded yesterday. Boats moor at the pier.", "date": "18 April 2024"}
    assert said(planned(notice, "flooded")) == ["2024 04 18 the quay flooded yesterday"]
    assert said(planned(notice, "Boats")) == ["boats moor at the pier"]


def test_a_quoted_mail_is_marked_as_earlier(planned, said):
    mail = "From: Ann\nSubject: Room\n\nWe meet in the attic.\n\nOn 3 May 2024, Bo wrote:\n> We meet in the cellar."
    (sentence,) = said(planned(mail, "cellar"))
    assert sentence.startswith("earlier message") and sentence.endswith("bo we meet in the cellar")


def test_an_edit_gets_the_lead_in_unless_it_has_taken_it_in(planned, said, row_of):
    reading = planned("Patients must not:\n- Take aspirin\n- Drive a car", "aspirin", "Drive")
    row = row_of(reading.cluster, "Drive")
    for text in ("Patients must not drive cars.", "Drive cars."):
        assert said(reading, rewrites=edited(reading, row, text))[1] == "patients must not drive cars"


def test_an_edit_gets_the_speaker_unless_it_names_them(planned, said, row_of):
    reading = planned(MEETING, "late")
    row = row_of(reading.cluster, "late")
    assert said(reading, rewrites=edited(reading, row, "All parts are late.")) == ["al all parts are late"]
    assert said(reading, rewrites=edited(reading, row, "Al said parts are late.")) == ["al said parts are late"]


def under(heading, text):
    return Sentence(0, 0, 0, text, Context(headings=(heading,)))


@pytest.mark.parametrize(
    ("heading", "text", "is_needed"),
    [
        ("Myths", "Bats are blind.", True),
        ("Bats", "A bat is not blind.", False),
        ("Against", "The tunnel costs more.", True),
        ("Before surgery", "Surgery patients may eat.", True),
        ("Plan A", "The plan costs a crown.", True),
        ("Not covered", "Floods are not rare, and are covered by the press.", True),
    ],
)
def test_a_needed_heading_is_left_out_only_if_the_sentence_says_it(heading, text, is_needed):
    assert (heading in needed_headings(under(heading, text), {heading: 1.0}, 100)) == is_needed


def test_a_short_heading_stays_when_in_doubt_and_a_headline_does_not():
    headline = "Council meets at last to discuss the spring flood on the quay"
    sentence = Sentence(0, 0, 0, "Bats are blind.", Context(headline, headings=("Myths",)))
    assert needed_headings(sentence, {headline: 0.4, "Myths": 0.4}, 100) == {"Myths": 0.4}
    assert needed_headings(sentence, {headline: 0.01, "Myths": 0.01}, 100) == {}
    assert needed_headings(sentence, {}, 100) == {headline: 1.0, "Myths": 1.0}
    assert headline in needed_headings(sentence, {headline: 0.7}, 100)
    assert needed_headings(sentence, {headline: 0.7}, 40) == {"Myths": 1.0}


@pytest.mark.parametrize(("chance", "expected"), [(0.9, "myths bats cannot see"), (0.4, "bats cannot see")])
def test_a_written_sentence_gets_only_a_heading_that_it_surely_needs(planned, said, row_of, chance, expected):
    reading = planned(MYTHS, "Bats")
    reading.headings[row := row_of(reading.cluster, "Bats")] = {"Myths": chance}
    assert said(reading) == ["myths bats are blind"]
    assert said(reading, rewrites=edited(reading, row, "Bats cannot see.")) == [expected]


@pytest.mark.parametrize(
    ("text", "is_needed"), [("No.", True), ("Dogs must stay on a lead in all of the park.", False)]
)
def test_a_bare_reply_keeps_its_question_whatever_the_selector_says(text, is_needed):
    question = "May I let my dog run?"
    assert (
        question in needed_headings(Sentence(0, 0, 0, text, Context(question=question)), {question: 0}, 100)
    ) == is_needed


def test_titles_of_one_series_name_it_once(planned, said):
    titles = ["Survey, May: North", "Survey, May: South", "Survey, June: South"]
    reports = [{"title": title, "text": f"Sales rose {rise}%."} for rise, title in enumerate(titles, 1)]
    assert said(planned(reports, "1%", "2%", "3%")) == [
        "survey may north sales rose 1",
        "south sales rose 2",
        "survey june south sales rose 3",
    ]


def test_yesterday_gets_its_date_though_the_sentence_names_the_year(planned, said):
    notice = {"text": "Yesterday the 2024 regatta began.", "date": "18 April 2024"}
    assert said(planned(notice, "regatta")) == ["2024 04 18 yesterday the 2024 regatta began"]


def test_conditions_that_all_apply_come_together_and_an_alternative_ends_cleanly(planned, within):
    rules = "You qualify if you:\n- Live here, {}\n- Own a boat"
    texts = [compose(planned(rules.format(link), "Live"), within(50))[0].text for link in ("and", "or")]
    assert texts == ["You qualify if you: Live here, and Own a boat.", "You qualify if you: Live here."]


def test_an_edit_that_would_crowd_out_the_answer_gives_way_to_the_quotation(planned, said, row_of):
    reading = planned("I love the ferry. Tolls rose.", "ferry")
    rewrites = edited(reading, row_of(reading.cluster, "ferry"), "One passenger said that they love the ferry.")
    assert said(reading, 5, rewrites) == ["i love the ferry"]


def test_a_short_list_that_claims_to_be_complete_is_given_whole(planned, said):
    assert said(planned("You need one of these:\n- A pass\n- A ticket", "pass")) == [
        "you need one of these a pass a ticket"
    ]
    long = "You need one of these:\n" + "\n".join(f"- Pass {number}" for number in range(9))
    assert said(planned(long, "Pass 4")) == ["you need one of these pass 4"]


def test_the_voices_of_several_documents_stand_in_quotation_marks(planned, within):
    documents = ["I waited an hour.", "The nurse knew my name.", "Charles I was king."]
    texts = [claim.text for claim in compose(planned(documents, "waited", "nurse", "king"), within(50))]
    assert texts == ["“I waited an hour.”", "“The nurse knew my name.”", "Charles I was king."]
    assert compose(planned(documents, "waited"), within(50))[0].text == documents[0]
