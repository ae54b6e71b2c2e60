import argparse
import json

import pytest

import tomds.hub
from tomds.app import evaluate
from tomds.errors import TomdsError


@pytest.fixture
def run(data_file, tmp_path, capsys):
    def run(*options, data=data_file):
        parser = argparse.ArgumentParser()
        evaluate.add_arguments(parser)
        assert evaluate.run(parser.parse_args([str(data), "--cache", str(tmp_path / "cache"), *options])) == 0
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


def test_a_sheet_is_written_and_its_ratings_join_the_table(run, tmp_path):
    run("--systems", "lead,topline", "--sheet", str(tmp_path / "round"))
    assert sorted(file.name for file in (tmp_path / "round").iterdir()) == ["sheet.html", "sheet.txt"]
    blanks = [line for line in (tmp_path / "round/sheet.txt").read_text("utf-8").splitlines() if line.endswith("_ _")]
    (tmp_path / "ann.txt").write_text("\n".join(blanks).replace("_ _", "4 1"))
    back, key = ("--ratings", str(tmp_path / "ann.txt")), tmp_path / "round.key.json"
    output = run(*back, "--html", str(tmp_path / "report.html"), data=key).out
    assert "4.00 [4.00, 4.00]" in output
    assert "R-Lsum" in output
    assert "Rated 4 ·" in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(TomdsError, match="--max-words was fixed"):
        run(*back, "--max-words", "5", data=key)


def test_the_report_is_kept_from_the_raters(run, tmp_path):
    (tmp_path / "round").mkdir()
    with pytest.raises(TomdsError, match="who wrote what"):
        run("--systems", "lead", "--sheet", str(tmp_path / "round"), "--html", str(tmp_path / "round/report.html"))


def test_ready_made_text_is_held_to_the_limit_and_not_timed(run, tmp_path):
    file = tmp_path / "old.json"
    options = ("--systems", f"lead,old={file}", "--against", "old", "--max-words", "3", "--json")
    file.write_text(json.dumps({"a": "Floods came. Trams stopped.", "b": {"summary_text": "Rye bread is sold."}}))
    row = json.loads(run(*options).out)["systems"]["old"]
    assert (row["words"], row["seconds"]) == ((2 + 4) / 2, None)
    for content, message in [({"a": ""}, "no summary for example 'b'"), ({"a": 1}, "must be a text"), ([], "object")]:
        file.write_text(json.dumps(content))
        with pytest.raises(TomdsError, match=message):
            run(*options)


def test_a_judging_option_turns_the_judge_on(run, tiny_classifier):
    output = run("--systems", "lead", "--judge-model", tiny_classifier(["entailment", "neutral"], 0), "--json").out
    assert json.loads(output)["systems"]["lead"]["entailed"] == 100


def test_other_names_are_models(run, monkeypatch):
    calls = []

    def load_pipeline(model, check):
        return lambda cluster, max_words: calls.append((model, check, max_words)) or [{"summary_text": "A."}]

    monkeypatch.setattr(tomds.hub, "load_pipeline", load_pipeline)
    monkeypatch.setattr(tomds.hub, "model_identity", str)
    run("--systems", "tomds,tomds:wording,tomds:facts,runs/mine,runs/a:b:off", "--limit", "1", "--max-words", "9")
    assert calls == [
        (None, None, 9),
        (None, "wording", 9),
        (None, "facts", 9),
        ("runs/mine", None, 9),
        ("runs/a:b", "off", 9),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--against", "bart"], "'bart' is not among the systems"),
        (["--html", "no/such/folder/report.html"], "a folder that exists"),
        (["--summary-column", "abstract"], "line 1: field 'abstract' is missing"),
        (["--systems", "lead,tomds:true"], "no check 'true'"),
        (["--systems", "lead,old=missing.json"], "Cannot read summaries from missing.json"),
        (["--sheet", __file__], "needs a new or empty folder"),
        (["--sheet", "no/such/folder"], "does not exist"),
        (["--part-words", "9"], "add --sheet"),
        (["--ratings", "ratings.txt"], "is not the key of a rating sheet"),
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
