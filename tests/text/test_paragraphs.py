import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomds import TomdsError
from tomds.selection.cluster import Cluster
from tomds.text.paragraphs import read_paragraphs, split_paragraphs
from tomds.text.sentences import split_sentences

PROSE = [
    "The Orlen Bridge opened in 1931 after four years of work by the Vesk River Authority. It carries two tram lines, "
    "and its cable-stayed span is the longest in the province. Dr. Halm called it a marvel.",
    "Floods closed the bridge in March 1987. Repairs took 14 months and cost 3.5 million crowns, most of which came "
    "from the Provincial Works Fund and the Tarn Street Traders Association.",
]


def texts(document, **options):
    return [paragraph.text for paragraph in split_paragraphs(document, **options)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The U.S. firm paid approx. 3.5 million for Pier No. 2 (see Fig. 4).", "Work ended in May."],
        ["J. R. Halm met Dr. Oss at 5 p.m. on Friday.", "They moved to the U.S.", "The firm stayed."],
        ['"Is it shut?" she asked.', '"It is."', "Nobody crossed."],
        ['"Stop the tram!" Halm said sharply.', "It stopped."],
        ["The answer was no.", "Trams stopped.[3]", "Floods came."],
        ["trams stopped .", "floods came ."],
    ],
)
def test_sentence_boundaries(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_lost_space_still_ends_a_sentence():
    assert split_sentences("It blocks the drain.If it rains, see torch.Tensor docs.") == [
        "It blocks the drain.",
        "If it rains, see torch.Tensor docs.",
    ]


def test_formatting_left_by_a_scraper_goes_and_a_lone_tag_stays():
    document = '<strong>Floods came.</strong> The <a href="/x">Orlen Bridge</a>, once shut, has a <b> sign.'
    (paragraph,) = split_paragraphs(document)
    assert [sentence.text for sentence in paragraph.sentences] == [
        "Floods came.",
        "The Orlen Bridge, once shut, has a <b> sign.",
    ]
    assert document[paragraph.sentences[1].start :].startswith("The <a")


def test_broken_words_are_mended_and_offsets_index_the_original():
    document = "The Orlen Bridge was recon-\r\nstructed as a cable-\r\nstayed span after the\r\n\ufb02ood of 1987."
    (paragraph,) = split_paragraphs(document, lexicon={"reconstructed", "cable", "stayed"})
    (sentence,) = paragraph.sentences
    assert sentence.text == "The Orlen Bridge was reconstructed as a cable-stayed span after the flood of 1987."
    assert (sentence.start, sentence.end) == (0, len(document))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
def test_wrapping_and_line_ends_change_nothing(width, newline):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PROSE).replace("\n", newline)
    assert texts(wrapped, lexicon={"cable", "stayed"}) == texts("\n".join(PROSE)) == PROSE


def test_menus_notices_and_error_pages_are_dropped(cases):
    menu = "Orlen Bridge News | Log in | Accept cookies\n"
    footer = "\nWe use cookies to improve this site. © 2020 Orlen News. \nRead more"
    documents = [menu + cases.A, menu + cases.B + footer, "403 Forbidden", "404 Not Found\nnginx"]
    assert [paragraph.text for paragraph in read_paragraphs(documents)] == [cases.A, cases.B]


@pytest.mark.parametrize(
    "document",
    [
        "Cookies are small files that sites store.",
        "Forbidden fruit was sold.",
        "Span | 412 | 1931",
        "403 trams ran in May.",
    ],
)
def test_text_that_resembles_furniture_stays(document):
    assert texts(document) == [document]


@pytest.mark.parametrize(
    "document",
    [
        "Orlen Bridge News | Log in | Accept cookies Tolls & fees rose in the spring of that year.",
        "Skip to main content Log in Sign up Menu Tolls &amp; fees rose in the spring of that year.",
        "> > Tolls & fees rose in the\n> > spring of that year.",
    ],
)
def test_what_scrapers_and_mailers_leave_in_a_line_goes(document):
    assert texts(document) == ["Tolls & fees rose in the spring of that year."]


def test_a_sentence_runs_on_across_page_furniture():
    pages = ["Bridge report 1\nThe flood of 1987 closed the bridge and the\n1", "Bridge report 2\nquay for a year.\n2"]
    assert texts("\f".join(pages)) == ["The flood of 1987 closed the bridge and the quay for a year."]


def test_headings_and_list_items_stay_apart():
    assert texts("Repairs\n- New deck\n- New cables\nWork ended.") == [
        "Repairs",
        "New deck",
        "New cables",
        "Work ended.",
    ]


def test_a_transcript_keeps_its_speakers_and_loses_its_hesitations():
    document = (
        "Chair: Um, so the the quay floods.\nClerk: It does,\n" * 2 + "Chair: We need a wall.\nClerk: Uh, agreed."
    )
    first = Cluster([document]).paragraphs[0]
    assert (first.speaker.text, first.text) == ("Chair", "The quay floods.")
    assert document[first.speaker.start : first.end] == "Chair: Um, so the the quay floods."


@pytest.mark.parametrize(
    ("document", "english"),
    [
        ("奥伦大桥于1931年开通。它长412米。", False),
        ("Мост закрыт. Ремонт займёт год.", False),
        ("Le pont a été fermé en 1987 après les inondations.", False),
        ("Die Brücke wurde nach der Flut geschlossen.", False),
        ("Trams now stop at Łęgów Quay.", True),
        ("Charles de Gaulle visited La Paz and Los Angeles.", True),
    ],
)
def test_language(document, english):
    assert bool(Cluster([document]).sentences) == english


def test_a_bad_document_is_named():
    with pytest.raises(TomdsError, match=r"documents\[1\].*NoneType"):
        read_paragraphs(["Fine.", None])


FRAGMENTS = st.sampled_from(
    ["\n", "\r\n", "\f", ". ", "-\n", " ", "\xad", "\ufb02", "- ", "A: ", "The bridge", "of it"]
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(FRAGMENTS | st.text(st.characters(), max_size=8), max_size=30).map("".join))
def test_any_text_gives_ordered_spans_inside_the_document(document):
    end = 0
    for sentence in Cluster([document]).sentences:
        assert end <= sentence.start < sentence.end <= len(document)
        assert sentence.text == sentence.text.strip() != ""
        end = sentence.end


def test_a_scraped_heading_does_not_run_into_its_text():
    document = "Ask first. <h2>Summary</h2> X-rays are a kind of radiation."
    sentences = [sentence for paragraph in read_paragraphs([document]) for sentence in paragraph.sentences]
    assert [sentence.text for sentence in sentences] == ["Ask first.", "Summary", "X-rays are a kind of radiation."]
    assert all(document[sentence.start : sentence.end] == sentence.text for sentence in sentences)
