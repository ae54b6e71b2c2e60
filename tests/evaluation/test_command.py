import argparse
import json

import pytest

import tomds.hub
from tomds.app import evaluate
from tomds.errors import TomdsError


@pytest.fixture
def run(data_file, tmp_path, capsys):
    def run(*options):
        parser = argparse.ArgumentParser()
        evaluate.add_arguments(parser)
        assert evaluate.run(parser.parse_args([str(data_file), "--cache", str(tmp_path / "cache"), *options])) == 0
        return capsys.readouterr()

    return run


def test_json_is_alone_on_standard_output_and_the_same_when_run_again(run):
    options = ("--systems", "lead,random,topline", "--max-words", "20", "--limit", "1", "--json")
    output = run(*options)
    overview = json.loads(output.out)
    assert (overview["examples"], overview["max_words"]) == (1, 20)
    assert overview["systems"]["topline"]["rouge1"] == pytest.approx(100 * 12 / 13)
    assert "1/1" in output.err
    assert run(*options).out == output.out


def test_tables_and_page(run, tmp_path):
    output = run("--systems", "lead,lexrank", "--against", "lexrank", "--html", str(tmp_path / "report.html")).out
    assert "Novel %" in output
    assert "Entailed" not in output
    assert "Difference from lexrank" in output
    assert "A bakery sells rye bread." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_judging_option_turns_the_judge_on(run, tiny_classifier):
    output = run("--systems", "lead", "--judge-model", tiny_classifier(["entailment", "neutral"], 0), "--json").out
    assert json.loads(output)["systems"]["lead"]["entailed"] == 100


def test_other_names_are_models(run, monkeypatch):
    calls = []

    def load_pipeline(model):
        return lambda cluster, max_words: calls.append((model, cluster["topic"], max_words)) or [{"summary_text": "A."}]

    monkeypatch.setattr(tomds.hub, "load_pipeline", load_pipeline)
    monkeypatch.setattr(tomds.hub, "model_identity", str)
    run("--systems", "tomds,runs/mine", "--limit", "1", "--max-words", "9")
    assert calls == [(None, "floods", 9), ("runs/mine", "floods", 9)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--against", "bart"], "'bart' is not among the systems"),
        (["--html", "no/such/folder/report.html"], "a folder that exists"),
        (["--summary-column", "abstract"], "line 1: field 'abstract' is missing"),
        (["--cache", __file__], "Cannot keep a cache"),
    ],
)
def test_mistakes_are_caught_before_any_work(run, capsys, options, message):
    with pytest.raises(TomdsError, match=message):
        run("--systems", "lead", *options)
    assert capsys.readouterr().err == ""


def test_a_name_that_loads_no_model_lists_the_other_systems(run, tmp_path):
    with pytest.raises(TomdsError, match="not models: random, lead"):
        run("--systems", str(tmp_path))
