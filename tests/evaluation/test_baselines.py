import math
import subprocess
import sys

import numpy as np
import pytest

from tomds.data.examples import Example
from tomds.errors import TomdsError
from tomds.evaluation.baselines import BART_BASELINES, BASELINES, load_baseline
from tomds.evaluation.baselines.bart import Bart
from tomds.evaluation.baselines.engine import TransformersEngine
from tomds.evaluation.baselines.rerank_bart import RerankBart, even_paragraphs
from tomds.evaluation.cross_encoder import CrossEncoder
from tomds.evaluation.tfidf import term_vectors, tfidf_centrality, tfidf_relevance
from tomds.text.context import Context
from tomds.text.paragraphs import Paragraph, Sentence, read_paragraphs
from tomds.text.words import content_words, count_words, words

EXTRACTIVE = [name for name in BASELINES if name not in (*BART_BASELINES, "chat")]


@pytest.fixture(scope="module")
def engine(tiny_bart):
    return TransformersEngine(tiny_bart)


def test_the_names_import_nothing_heavy():
    code = "import sys, tomds.app.evaluate; print({'torch', 'numpy', 'datasets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", EXTRACTIVE)
def test_extracts_fit_cite_their_source_and_say_nothing_twice(name, documents):
    documents = ["", *documents, "The Orlen Bridge opened in 1931. Trams came later."]
    result = load_baseline(name)(documents, "bridge", 30)
    assert result == load_baseline(name)(documents, "bridge", 30)
    assert 20 < count_words(result["summary_text"]) <= 30
    assert result["summary_text"].count("1931") <= 1
    for sentence in result["sentences"]:
        (source,) = sentence["sources"]
        assert documents[source["document"]][source["start"] : source["end"]] == sentence["text"]
        assert result["coverage"][source["document"]] == {"paragraphs": 1, "used": 1}


@pytest.mark.parametrize("name", EXTRACTIVE)
def test_extracts_cope_with_little_or_no_text(name):
    summarize = load_baseline(name)
    assert summarize([])["status"] == summarize([""])["status"] == "no_text"
    assert summarize("It is so.")["summary_text"] == "It is so."
    assert summarize(["The bridge is shut today."], None, 2)["summary_text"] == ""


def test_a_source_echoes_its_documents_id(documents):
    result = load_baseline("lead")([{"id": "a", "text": documents[0]}, documents[1]])
    assert [sentence["sources"][0]["id"] for sentence in result["sentences"]] == ["a", "a", None, None]
    assert result["conflicts"] == []


@pytest.fixture
def meeting(monkeypatch):
    def said(speaker, *texts):
        return Paragraph(tuple(Sentence(0, 0, 1, text, Context(speaker=speaker)) for text in texts))

    paragraphs = [said("Ann", "I object.", "It is dear."), said("Bob", "I object.")]
    for module in ("extractive", "rerank_bart"):
        monkeypatch.setattr(f"tomds.evaluation.baselines.{module}.read_paragraphs", lambda _: paragraphs)
    return Example("", None, [""])


def test_extracts_name_their_speakers_within_the_limit(meeting):
    ((result,),) = load_baseline("lead").predict([meeting], 6)
    assert result["summary_text"] == "Ann: I object. Bob: I object."
    assert [sentence["sources"][0]["context"] for sentence in result["sentences"]] == ["Ann", "Bob"]


def test_a_model_reads_each_turn_after_its_speakers_name(meeting, engine):
    _, _, brief = RerankBart(engine, pytest.fail).prepare(meeting)
    assert brief.passages == ["Ann: I object. It is dear. Bob: I object."]


def test_bad_arguments_are_named():
    with pytest.raises(TomdsError, match="no baseline 'led'"):
        load_baseline("led")
    with pytest.raises(TomdsError, match="max_words"):
        load_baseline("lead")(["Floods came."], None, 0)
    with pytest.raises(TomdsError, match=r"documents\[0\]"):
        load_baseline("lead")([None])


def test_lead_reads_down_the_first_document_and_coverage_across_all(documents):
    assert load_baseline("lead")(documents, None, 20)["summary_text"] == documents[0]
    assert load_baseline("coverage")(documents, None, 20)["summary_text"] == (
        "The Orlen Bridge opened in 1931. Floods closed the Orlen Bridge in 1987. "
        "The Tarn Street bakery sells rye bread."
    )


def test_random_draws_ten_summaries(examples):
    (draws,) = load_baseline("random").predict(examples[:1], 20)
    assert len(draws) == 10
    assert len({draw["summary_text"] for draw in draws}) > 3


@pytest.mark.parametrize("name", ["lexrank", "textrank", "centroid"])
def test_the_sentence_that_the_others_agree_with_wins(name):
    documents = ["Bakers sell rye bread.", "Floods ruined many homes.", "Floods closed bridge trams."]
    documents += ["Old bridge needs paint.", "Trams run every hour."]
    assert load_baseline(name)(documents, None, 4)["summary_text"] == "Floods closed bridge trams."


def textrank_weights(texts):
    def weight(a, b):
        return len(set(content_words(a)) & set(content_words(b))) / math.log(len(words(a)) * len(words(b)))

    return np.array([[weight(a, b) for a in texts] for b in texts])


def lexrank_weights(texts):
    vectors = term_vectors(texts).toarray()
    return vectors @ vectors.T


@pytest.mark.parametrize(("name", "weigh"), [("lexrank", lexrank_weights), ("textrank", textrank_weights)])
def test_graph_ranks_equal_pagerank_on_the_full_matrix(name, weigh, documents):
    documents = [*documents, "Floods on the Vesk River stopped each tram for months."]
    sentences = [sentence for paragraph in read_paragraphs(documents) for sentence in paragraph.sentences]
    weights = weigh([sentence.text for sentence in sentences])
    np.fill_diagonal(weights, 0)
    transitions = weights / np.maximum(weights.sum(axis=0), 1e-12)
    expected = np.linalg.solve(np.eye(len(weights)) - 0.85 * transitions, np.full(len(weights), 0.15))
    assert load_baseline(name).score(sentences) == pytest.approx(expected, abs=1e-3)


def test_tfidf_ranks_by_topic_and_by_agreement(documents):
    assert tfidf_relevance("flood repairs", documents).argmax() == 1
    assert tfidf_centrality(documents).argmin() == 2


def test_the_cross_encoder_keeps_the_callers_order(tiny_classifier, documents):
    cross_encoder = CrossEncoder(tiny_classifier(["relevance"]))
    texts = ["bakery", *documents, "Bridge " * 600]
    alone = [cross_encoder("Floods", [text])[0] for text in texts]
    assert len(set(alone)) == len(texts)
    assert cross_encoder("Floods", texts) == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize(("end_bias", "expected"), [(-100, 25), (100, 18)])
def test_bart_writes_between_its_bounds(tiny_bart, documents, end_bias, expected):
    engine = TransformersEngine(tiny_bart)
    engine.model.final_logits_bias[0, engine.tokenizer.eos_token_id] = end_bias
    assert count_words(Bart(engine)(documents, None, 20)["summary_text"]) == expected


def test_bart_reads_only_the_start_and_skips_empty_clusters(engine, documents):
    long = " ".join(f"Plot {i} grew beans." for i in range(300))
    examples = [Example("", None, [""]), Example("", None, [documents[0], long, documents[1]])]
    (empty,), (full,) = Bart(engine).predict(examples, 4)
    assert (empty["status"], empty["summary_text"]) == ("no_text", "")
    assert [entry["used"] for entry in full["coverage"]] == [1, 1, 0]
    assert len(engine.encode([long], 1024)[0]) == 1024


def test_reranking_puts_relevance_before_centrality(engine, documents):
    peer = RerankBart(engine, lambda topic, texts: np.array([float(topic in text) for text in texts]))
    paragraphs = read_paragraphs(documents)
    assert peer.order(paragraphs, "bakery")[0].document == 2
    assert peer.order(paragraphs, "")[-1].document == 2
    assert peer(documents, "bakery", 4)["status"] == "ok"


def test_paragraphs_are_evened_out_within_each_document():
    sentences = [f"Plot {i} of the old allotments grew rows of beans." for i in range(25)]
    evened = list(even_paragraphs(read_paragraphs([" ".join(sentences), "\n\n".join(sentences[:9])])))
    sizes = [(paragraph.document, count_words(paragraph.text)) for paragraph in evened]
    assert sizes == [(0, 100), (0, 100), (0, 50), (1, 40), (1, 40), (1, 10)]
