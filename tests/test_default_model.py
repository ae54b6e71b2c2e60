"""The real default model on the inputs that break other summarizers."""

import re
import textwrap
from itertools import permutations
from pathlib import Path

import pytest
import torch
from transformers import pipeline

from tomds import TomdsCollator
from tomds.hub import default_model, load_pipeline
from tomds.hub.deltas import WEIGHTS
from tomds.hub.encoders import model_file
from tomds.selection.lstm_ranker import LstmRanker
from tomds.summary.assignments import assignment, encode_assignments
from tomds.text.sentences import is_finished

pytestmark = pytest.mark.default_model

ROOT = Path(__file__).parents[1]
EXAMPLES = [path.read_text("utf-8") for path in sorted((ROOT / "examples").glob("*.txt"))]


@pytest.fixture(scope="module")
def summarize():
    return pipeline("summarization", model=default_model(), trust_remote_code=True)


@pytest.fixture(scope="module")
def text(summarize, cases):
    return lambda documents, topic=cases.T, **options: summarize(documents, topic=topic, **options)[0]["summary_text"]


def test_a_late_fact_is_found_among_filler(text, cases):
    for topic in (cases.T, "inundation"):
        summary = text([cases.FILL, cases.C, f"{cases.FILL} {cases.B}"], topic)
        assert "1987" in summary and "beans" not in summary and "bread" not in summary


def test_text_without_a_full_stop(text, cases):
    assert "1931" in text([cases.A, "girder " * 20000])


def test_document_order_does_not_matter(text, cases):
    (summary,) = {text(list(order)) for order in permutations([cases.A, cases.B, cases.C])}
    assert all(fact in summary for fact in ("1931", "412", "1987", "14 months")) and "bread" not in summary


def test_copies_do_not_crowd_out_another_document(text, cases):
    summary = text([cases.A] * 8 + [cases.B])
    assert summary.count("1931") == summary.count("1987") == 1


def test_the_topic_decides(summarize, text, cases):
    documents = [cases.A, cases.B, cases.C]
    assert "rye" in (bakery := text(documents, "Tarn Street bakery")) and "Orlen" not in bakery
    assert "Floods" in (flood := text(documents, "inundation")) and "rye" not in flood
    (result,) = summarize(documents, topic="volcanoes")
    assert (result["status"], result["summary_text"], result["sentences"]) == ("nothing_relevant", "", [])


@pytest.mark.parametrize("topic", ["Summarize the whole meeting", "overview", "What are the main findings?"])
def test_a_broad_topic_is_not_refused(summarize, cases, topic):
    assert summarize.analyze([cases.A, cases.B], topic)["status"] == "ok"


def test_keyword_weights_decide_what_comes_first(summarize, cases):
    def best(weights):
        return summarize.analyze([cases.B, cases.C], weights)["paragraphs"][0]["document"]

    assert (best({"floods": 9, "bakery": 1}), best({"floods": 1, "bakery": 9})) == (0, 1)


def test_two_topics_give_two_summaries_and_wrapping_changes_neither(text):
    flood, tram = (text(EXAMPLES, topic, max_words=60) for topic in ("flood damage", "tram line extension"))
    assert "flood" in flood.lower() and "tram" in tram.lower() and flood != tram
    paragraphs = [[" ".join(block.split()) for block in document.split("\n\n")] for document in EXAMPLES]
    wrapped = ["\n\n".join(textwrap.fill(paragraph, 72) for paragraph in document) for document in paragraphs]
    assert text(wrapped, "flood damage") == text(["\n".join(document) for document in paragraphs], "flood damage")


def test_the_costs_of_two_things_are_no_conflict(summarize):
    documents = [(ROOT / "examples" / name).read_text("utf-8") for name in ("council-minutes.md", "flood-report.txt")]
    (result,) = summarize(documents, topic="cost of the tram extension", max_words=60)
    assert "92 million" in result["summary_text"] and not result["conflicts"]


def test_furniture_stays_out(text, cases):
    menu = "Orlen Bridge News | Log in | Accept cookies\n"
    assert text([menu + cases.A, menu + cases.B, "403 Forbidden"]) == text([cases.A, cases.B])


@pytest.mark.parametrize(
    ("document", "topic"),
    [
        ("The Orlen Bridge is shut today.", "Orlen Bridge"),
        ("Tower Bridge is a wooden footbridge in the village of Vesk, built in 2004.", "Tower Bridge"),
        ("The Orlen Bridge ends at Łęgów Quay.", "Orlen Bridge"),
        ("The toll is <s>4</s> 2 crowns.", "toll"),
    ],
)
def test_one_fact_is_given_and_nothing_is_added(text, document, topic):
    summary = text([document], topic, max_words=150)
    assert len(summary) > 25 and document.startswith(summary.rstrip("."))


def test_sources_use_the_callers_indices(summarize, cases):
    documents = ["", cases.C, cases.A, cases.A, cases.B]
    (result,) = summarize(documents, topic=cases.T)
    assert [entry["used"] for entry in result["coverage"]] == [0, 0, 1, 0, 1]
    for sentence in result["sentences"]:
        assert {span["document"] for span in sentence["sources"]} in ({2}, {4})
        cited = " ".join(documents[span["document"]][span["start"] : span["end"]] for span in sentence["sources"])
        assert set(re.findall(r"\d+", sentence["text"])) <= set(re.findall(r"\d+", cited))


def test_dissent_is_kept_and_never_blended(summarize, cases):
    (result,) = summarize([cases.A, "The Orlen Bridge opened in 1934 and is 380 metres long."], topic=cases.T)
    assert "1931" in result["summary_text"] and "1934" in result["summary_text"]
    assert not any("1934" in sentence["text"] and "412" in sentence["text"] for sentence in result["sentences"])


def test_whole_sentences_within_the_callers_limit(summarize, text, cases):
    for limit in (8, 20, 40):
        summary = text([cases.A, cases.B], max_words=limit)
        assert is_finished(summary) and len(summary.split()) <= limit
    assert text([cases.B], min_length=60) == text([cases.B])
    summary = text([cases.A, cases.B], max_new_tokens=25)
    assert is_finished(summary) and len(summarize.tokenizer.tokenize(summary)) <= 25


def test_a_long_name_can_appear_twice(text):
    name = "Vesk River Flood Defence Authority"
    assert text([f"The {name} built the wall in 1990. Traders sued the {name} in 2001."], name).count(name) == 2


def test_a_batch_in_float32_gives_the_text_of_single_calls(summarize, cases):
    exact = pipeline("summarization", model=summarize.model, precision="float32", max_words=30)
    rows = [{"documents": [cases.C], "topic": "bakery"}, {"documents": EXAMPLES, "topic": "flood damage"}]
    assert exact(rows, batch_size=2) == exact(rows)


@pytest.mark.parametrize("switch", ["use_discourse_attention", "use_graph_attention", "use_topic_attention"])
def test_each_of_the_papers_modules_is_trained(summarize, monkeypatch, switch):
    tokenizer, reading = summarize.tokenizer, summarize.tokenizer.read(EXAMPLES, "flood damage")
    fusion = assignment("fuse", reading.topic, reading.cluster, [2, 5, 9])
    inputs = TomdsCollator(tokenizer)(encode_assignments(tokenizer, tokenizer.reader.parser, [fusion]))
    inputs["decoder_input_ids"] = inputs["input_ids"][:, :6]
    with torch.no_grad():
        whole = summarize.model(**inputs).logits
        monkeypatch.setattr(summarize.model.config, switch, False)
        assert (summarize.model(**inputs).logits - whole).abs().max() > 1e-4


def test_the_parser_finds_a_satellite_and_its_nucleus(summarize):
    document = "Because the river rose quickly, the council closed the bridge."
    (paragraph,) = summarize.analyze([document])["paragraphs"]
    assert [document[start:end] for start, end in paragraph["edus"]] == document.replace(", ", ",|").split("|")
    assert paragraph["heads"] == [1, -1]


def test_the_papers_ranker_is_shipped_too(summarize, cases):
    settings = {"ranker_file": str(model_file(LstmRanker)), "read_ratio": None}
    tokenizer = type(summarize.tokenizer).from_pretrained(default_model(), **settings)
    passages, _ = tokenizer.passages(tokenizer.read([cases.A, cases.B], cases.T), None, tokenizer.reader)
    assert sorted(passage.paragraph.text for passage in passages) == sorted([cases.A, cases.B])
    assert 1 > passages[0].score > passages[1].score > 0


def test_the_shipped_weights_stay_small():
    sizes = [file.stat().st_size for file in WEIGHTS.iterdir()]
    assert sum(sizes) < 94e6 and max(sizes) < 45e6


@pytest.mark.parametrize("check", ["wording", "facts"])
@pytest.mark.parametrize(
    ("document", "topic", "needed"),
    [
        ("Pool rules\n\nSwimmers must not:\n- Dive at the shallow end\n- Bring glass", "diving", r"not.*[Dd]ive"),
        ("# Bats\n\n## Myths\n\nBats are blind.\n\n## Facts\n\nBats eat moths.", "Are bats blind?", r"[Mm]yth.*blind"),
        ("The gel is safe on all skin (except open wounds).", "Is the gel safe?", "open wounds"),
        ("Ida: How wide is the gap?\nTom: The gap is 7 mm wide.\nIda: Thanks.", "width of the gap", "7 mm"),
        (
            "| Van | Seats | Load (kg) |\n|---|---|---|\n| Ox | 2 | 900 |\n| Elk | | 640 |",
            "load of the Elk",
            r"Elk.*640",
        ),
        ("Can I pay by cheque?\n\nNo.\n\nCan I pay by card?\n\nYes.", "paying by cheque", r"cheque\? No|not.*cheque"),
    ],
)
def test_a_sentence_keeps_what_limits_it(text, document, topic, needed, check):
    assert re.search(needed, text([document], topic, check=check))


def test_a_near_miss_is_refused(summarize, cases):
    for topic in ("Who designed the Orlen Bridge?", "earthquake damage"):
        assert summarize([cases.A, cases.B], topic=topic)[0]["status"] == "nothing_relevant"


def test_the_latest_figure_leads_and_the_earlier_one_is_marked(summarize):
    documents = [
        {"id": "early", "date": "2024-03-02", "text": "The fire at the Vesk mill has killed 12 people."},
        {"id": "late", "date": "2024-03-09", "text": "The death toll from the Vesk mill fire stands at 9."},
    ]
    (result,) = summarize(documents, topic="death toll")
    (conflict,) = result["conflicts"]
    assert conflict["sources"][conflict["latest"]]["id"] == "late"
    assert re.match(r"Latest.* 9\b.*Earlier.* 12\b", result["summary_text"])


def test_verify_tells_a_true_sentence_from_one_with_its_roles_swapped(summarize):
    true, swapped = summarize.verify("Smith sued Jones. Jones sued Smith.", ["In May, Smith sued Jones over a fence."])
    assert true["support"] > 0.5 > swapped["support"]


def test_generate_gives_the_whole_summary_as_one_sequence(summarize, cases):
    inputs = summarize.tokenizer.prepare([cases.A, cases.B], cases.T)
    (written,) = summarize.tokenizer.batch_decode(summarize.model.generate(**inputs), skip_special_tokens=True)
    assert "1931" in written and "1987" in written and is_finished(written)


def test_the_quoting_summarizer_gives_what_the_pipeline_quotes(summarize):
    quoted = load_pipeline(check="wording")(EXAMPLES, topic="flood damage")
    assert quoted == summarize(EXAMPLES, topic="flood damage", check="wording") and "Quay" in quoted[0]["summary_text"]
