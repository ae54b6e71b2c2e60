from dataclasses import replace
from pathlib import Path

import pytest
import torch

from tomds import TomdsError
from tomds.data.examples import Example
from tomds.discourse.parser import DiscourseParser
from tomds.discourse.rst import Split
from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster
from tomds.selection.lstm_ranker import LstmRanker
from tomds.selection.planning import plan
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selector import Selector
from tomds.text.documents import check_documents
from tomds.text.topic import Topic
from tomds.training.reader import lstm_ranker, parser, ranker, selector
from tomds.training.reader.citations import load_citations
from tomds.training.reader.gum import GumDocument, GumParagraph
from tomds.training.reader.loop import fit
from tomds.training.reader.planner import planner_example, train_planner


@pytest.fixture
def fresh(tiny_reader):
    saved = TextModel.load(tiny_reader["ranker_file"])
    torch.manual_seed(0)
    return lambda kind: kind(saved.encoder.config.to_diff_dict(), saved.description["vocabulary"]).eval()


@pytest.fixture
def example(cases):
    return Example("1", "main points", [cases.A, cases.B, cases.C], ["Repairs took 14 months."])


@pytest.fixture
def cited(example, write_rows, tmp_path):
    row = {"topic": "costs", "documents": example.documents, "summaries": example.summaries}
    return load_citations([str(write_rows(tmp_path / "a.jsonl", [row]))])[0][0]


def test_the_first_pass_learns_what_the_references_use(fresh, cited, monkeypatch):
    monkeypatch.setattr(ranker, "_BATCHES", 40)
    model = fresh(SentenceRanker)
    ranker.train(model, [[cited]], epochs=1)
    shares = model.first_pass(model.every_sentence(cited.cluster, cited.topic).features).softmax(0)
    assert cited.cluster.sentences[shares.argmax()].text.startswith("Repairs") and shares.max() > 0.6


def test_the_planner_learns_what_to_cite_and_what_to_refuse(fresh, cited):
    first_pass, model = fresh(SentenceRanker), fresh(Selector)
    unanswered = replace(cited, topic=Topic.parse("zebra migration in winter"), cited=0 * cited.cited, groups=[])
    train_planner(
        model.planner, [planner_example(model, first_pass, item) for item in (cited, unanswered)] * 8, epochs=25
    )
    best, second, *_ = plan(cited.cluster, cited.topic, first_pass, model.eval())
    assert cited.cluster.sentences[best.row].text.startswith("Repairs") and best.score > 2 * second.score
    assert plan(cited.cluster, unanswered.topic, first_pass, model) == []


def test_the_selectors_loss_falls(fresh, cited):
    first_pass, model = fresh(SentenceRanker), fresh(Selector)
    topics = [selector.labelled_topic(model, first_pass, cited)]
    before = selector.topics_loss(model, topics)
    selector.train_encoder(model, first_pass, [cited], epochs=20)
    assert selector.topics_loss(model, topics) < before


def test_the_selector_learns_headings_and_antecedents_from_marked_clusters(fresh, write_rows, tmp_path):
    text = "## Myths\n\nFloods closed the bridge. Repairs took months.\n\n## Notes\n\nThe bakery sells rye bread."
    spans = [(text.index(each), text.index(each) + 5) for each in ("Floods", "Repairs", "The bakery")]
    row = {
        "id": "made-up/1",
        "kind": "marked",
        "documents": [text],
        "evidence": [{"document": 0, "start": start, "end": end} for start, end in spans],
        "leans": [[1, 0]],
        "needed_headings": [[0, "Myths"]],
        "summaries": [{"topic": "repairs", "sentences": [{"evidence": [1]}], "also": [0]}],
    }
    item = load_citations([str(write_rows(tmp_path / "marked.jsonl", [row]))])[0][0]
    assert item.answers.tolist() == [0, 1, 1, 0, 0] and 0 < item.worth[1] < item.worth[2]
    first_pass, model = fresh(SentenceRanker), fresh(Selector)
    topics = [selector.labelled_topic(model, first_pass, item)]
    fit(model, [[topics] * 80], lambda batch: selector.topics_loss(model, batch), learning_rate=1e-2)
    train_planner(model.planner, [planner_example(model, first_pass, item)] * 8, epochs=60)
    best = plan(item.cluster, item.topic, first_pass, model)[0]
    assert (best.row, best.rows) == (2, (1, 2))
    assert best.headings["Myths"] > 0.5 > best.headings["Notes"]


def test_the_lstm_ranker_learns_under_trainer(fresh, example):
    model = fresh(LstmRanker)
    lstm_ranker.train(model, lstm_ranker.paragraph_rows([example]), epochs=25)
    cluster = Cluster.read(check_documents(example.documents))
    assert cluster.sentences[model.eval().plan(cluster, Topic.parse(example.topic), 5)[0].row].document == 1


def test_the_parser_learns_boundaries_and_a_tree(fresh):
    sentences = ["When floods came, the bridge closed.", "Trams stopped."]
    tree = [Split(0, 2, 3, "NS", "causal"), Split(0, 1, 2, "SN", "context")]
    document = GumDocument("toy", [GumParagraph(0, sentences, [0, 18, 37])], tree, [])
    model = fresh(DiscourseParser)
    parser.train_paragraphs(model, [document] * 20, [document], epochs=40)
    (parse,) = model.parse([sentences])
    assert (parse.edus, parse.tree) == ([(0, 17), (18, 36), (37, 51)], tree)


def test_a_damaged_file_is_named(tiny_reader, tmp_path):
    (damaged := tmp_path / "ranker.safetensors").write_bytes(Path(tiny_reader["ranker_file"]).read_bytes()[:5000])
    with pytest.raises(TomdsError, match=r"ranker\.safetensors is damaged"):
        TextModel.load(damaged)
    with pytest.raises(TomdsError, match="not the part of a model"):
        DiscourseParser.load(tiny_reader["ranker_file"])
