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
from tomds.selection.ranker import SentenceRanker
from tomds.selection.selection import Budget
from tomds.text.topic import Topic
from tomds.training.reader import lstm_ranker, parser, ranker
from tomds.training.reader.gum import GumDocument, GumParagraph


@pytest.fixture
def fresh(tiny_reader):
    saved = TextModel.load(tiny_reader["ranker_file"])
    torch.manual_seed(0)
    return lambda kind: kind(saved.encoder.config.to_diff_dict(), saved.description["vocabulary"]).eval()


@pytest.fixture
def example(cases):
    return Example("1", "main points", [cases.A, cases.B, cases.C], ["Repairs took 14 months."])


def first_choice(model, example):
    cluster = Cluster(example.documents)
    return cluster.sentences[model.eval().choose(cluster, Topic.parse(example.topic), Budget(5, 50))[0].row]


def test_the_default_ranker_learns_what_the_references_use(fresh, example, monkeypatch):
    monkeypatch.setattr(ranker, "_CLUSTERS_A_FILE", 40)
    model = fresh(SentenceRanker)
    labelled = ranker.label([[example]], model.lexicon)
    ranker.train_first_pass(model, [labelled], epochs=1)
    shortlists = [ranker.shortlisted(model, item) for item in labelled]
    ranker.train_head(model, [shortlists], epochs=1)
    ranker.train_term_head(model, [[ranker.counted(model, labelled[0], shortlists[0][0])]], epochs=1)
    assert first_choice(model, example).text.startswith("Repairs")


def test_the_lstm_ranker_learns_under_trainer(fresh, example):
    model = fresh(LstmRanker)
    lstm_ranker.train(model, lstm_ranker.paragraph_rows([example]), epochs=25)
    assert first_choice(model, example).document == 1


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
    with pytest.raises(TomdsError, match="not the ranker or parser"):
        DiscourseParser.load(tiny_reader["ranker_file"])
