import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomds import TomdsError
from tomds.text.documents import Document
from tomds.text.language import english_paragraphs
from tomds.text.paragraphs import read_paragraphs, split_paragraphs
from tomds.text.sentences import split_sentences
from tomds.text.words import words

PROSE = [
    "The Orlen Bridge opened in 1931 after four years of work by the Vesk River Authority. It carries two tram lines, "
    "and its cable-stayed span is the longest in the province. Dr. Halm called it a marvel.",
    "Floods closed the bridge in March 1987. Repairs took 14 months and cost 3.5 million crowns, most of which came "
    "from the Provincial Works Fund and the Tarn Street Traders Association.",
]


def texts(document, **options):
    return [paragraph.text for paragraph in split_paragraphs(Document(document), **options)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["The U.S. firm paid approx. 3.5 million for Pier No. 2 (see Fig. 4).", "Work ended in May."],
        ["J. R. Halm met Dr. Oss at 5 p.m. on Friday.", "They moved to the U.S.", "The firm stayed."],
        ['"Is it shut?" she asked.', '"It is."', "Nobody crossed."],
        ['"Stop the tram!" Halm said sharply.', "It stopped."],
        ["The answer was no.", "Trams stopped.[3]", "Floods came."],
        ["It shut (in May. Nobody knew why) for a year.", "(It is open. Cross it.)", "Trams run."],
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
    (paragraph,) = split_paragraphs(Document(document))
    assert [sentence.text for sentence in paragraph.sentences] == [
        "Floods came.",
        "The Orlen Bridge, once shut, has a <b> sign.",
    ]
    assert document[paragraph.sentences[1].start :].startswith("The <a")


def test_broken_words_are_mended_and_offsets_index_the_original():
    document = "The Orlen Bridge was recon-\r\nstructed as a cable-\r\nstayed span after the\r\n\ufb02ood of 1987."
    (paragraph,) = split_paragraphs(Document(document), lexicon={"reconstructed", "cable", "stayed"})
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
    footer = "\n© 2020 Orlen News. All rights reserved.\nRead more"
    documents = [menu + cases.A, menu + cases.B + footer, "403 Forbidden", "404 Not Found\nnginx"]
    assert [paragraph.text for paragraph in read_paragraphs(documents)] == [cases.A, cases.B]


@pytest.mark.parametrize(
    "document",
    [
        "Cookies are small files that sites store.",
        "Forbidden fruit was sold.",
        "Span | 412 | 1931",
        "403 trams ran in May.",
        "Access denied: no nurse can log in.",
        "403 Forbidden. Nobody in payroll can open the portal.",
        "We use cookies to track your location.",
        "Copyright 1976 law protects it.",
        "Terrible service",
        "Privacy Policy",
        "Red | Green | Blue",
        "4500",
        "> 500 people came.",
        "2*3*4 is 24 in my_file_name and __init__, as a[0] and sys.argv[1] say.",
        "The toll is <s>4</s> 2 crowns.",
        "Call `f(*a, **b)[1]` once.",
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


@pytest.mark.parametrize(
    ("document", "english"),
    [
        ("奥伦大桥于1931年开通。它长412米。", False),
        ("Мост закрыт. Ремонт займёт год.", False),
        ("Le pont a été fermé en 1987 après les inondations.", False),
        ("Die Brücke wurde nach der Flut geschlossen.", False),
        ("Great crème brûlée, lovely café, superb rosé.", True),
        ("Great chili con carne, pico de gallo", True),
        (
            "Das Treffen ist auf Montag verschoben und wird nicht in Berlin sein.\n\nServer outage lasted nine hours.",
            True,
        ),
        ("Einleitung\n\nDas Treffen ist auf Montag verschoben und wird nicht in Berlin sein.", False),
        ("Trams now stop at Łęgów Quay.", True),
        ("Charles de Gaulle visited La Paz and Los Angeles.", True),
    ],
)
def test_language(document, english):
    assert bool(english_paragraphs(read_paragraphs([document]))) == english


def test_a_bad_document_is_named():
    with pytest.raises(TomdsError, match=r"documents\[1\].*NoneType"):
        read_paragraphs(["Fine.", None])


@pytest.mark.parametrize(
    ("document", "text"),
    [
        ("**Never** take *two*, says [the leaflet](http://x.org/a_(b)).", "Never take two, says the leaflet."),
        ("The fee is ~~500~~ 800. ![A chart](c.png)", "The fee is 800."),
        ("The fee is <del>500</del> 800 for 10<sup>6</sup> cells.", "The fee is 800 for 10^6 cells."),
        ("It works [16] in mice [3, 4], say Halm[2] and Oss.[5][6]", "It works in mice, say Halm and Oss."),
        ("As shown in [16], it fails.", "As shown in (16), it fails."),
        ("The retina‚Äîwhich the café doesnâ€™t see.", "The retina—which the café doesn’t see."),
    ],
)
def test_markup_goes_and_words_stay(document, text):
    assert texts(document) == [text]


def test_text_without_a_full_stop_is_cut():
    (paragraph,) = read_paragraphs(["girder " * 250])
    assert [len(sentence.text.split()) for sentence in paragraph.sentences] == [100, 100, 50]


def test_only_page_numbers_are_no_text():
    assert texts("\f 1 \f 2 \f") == []


@pytest.mark.parametrize("frame", ["# {}\n\nIt is safe.", "Is it {}?\n\nIt is safe.", "{}:\n- It is safe."])
def test_equal_text_in_another_context_is_no_repeat(frame):
    documents = [frame.format(name) for name in ("Tap", "Well", "Tap")]
    assert [paragraph.document for paragraph in read_paragraphs(documents) if paragraph.text == "It is safe."] == [0, 1]


def test_a_quoted_mail_counts_once():
    documents = ["Subject: Re: Quay\n\nGood.\n\nRaj wrote:\n> It is shut.", "From: Raj\nSubject: Quay\n\nIt is shut."]
    assert [paragraph.document for paragraph in read_paragraphs(documents) if paragraph.text == "It is shut."] == [1]


SEEDED = settings(derandomize=True, max_examples=300, deadline=None)
MARKS = [
    "\n",
    "\n\n",
    "\r\n",
    "\f",
    ". ",
    "-\n",
    " ",
    "\xad",
    "\ufb02",
    "- ",
    "A: ",
    "Q: ",
    "# ",
    "> ",
    "|",
    "\t",
    ":\n",
]
MARKS += ["\n```\n", "\n---\n", "**", "~~", "[1]", "<p>", "</p>", "?", "From: ", "Subject: ", "[10:02] Ann: ", "um "]
FRAGMENTS = st.sampled_from([*MARKS, "The bridge", "of it", "3 May 2024", "12"])


@SEEDED
@given(st.lists(FRAGMENTS | st.text(st.characters(), max_size=8), max_size=30).map("".join))
def test_any_text_gives_ordered_spans_inside_the_document(document):
    end = 0
    for sentence in (sentence for each in split_paragraphs(Document(document)) for sentence in each.sentences):
        assert end <= sentence.start < sentence.end <= len(document)
        assert sentence.text == sentence.text.strip() != ""
        end = sentence.end


JOINTS = st.sampled_from(
    [" ", ", ", ". ", "? ", "\n", "\n\n", ":\n", "\n- ", "\n  - ", "\n# ", "\n> ", " (", ") ", "**"]
)


@SEEDED
@given(st.lists(st.tuples(st.sampled_from(["Quay", "tram", "7"]), JOINTS), max_size=30))
def test_no_word_is_lost_and_each_sentence_has_the_words_of_its_span(parts):
    document = "".join(f"{word}{place}x {joint}" for place, (word, joint) in enumerate(parts))
    sentences = [sentence for each in split_paragraphs(Document(document)) for sentence in each.sentences]
    assert all(words(sentence.text) == words(document[sentence.start : sentence.end]) for sentence in sentences)
    kept = {word for sentence in sentences for word in words(f"{sentence.text} {sentence.context.speaker}")}
    assert kept == set(words(document))


def test_a_scraped_heading_does_not_run_into_its_text():
    document = "Ask first. <h2>Summary</h2> X-rays are a kind of radiation."
    sentences = [sentence for paragraph in read_paragraphs([document]) for sentence in paragraph.sentences]
    assert [sentence.text for sentence in sentences] == ["Ask first.", "Summary", "X-rays are a kind of radiation."]
    assert all(document[sentence.start : sentence.end] == sentence.text for sentence in sentences)
