import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tomds.app import summarize
from tomds.app.summarizer import Summarizer
from tomds.result import build_result

EXAMPLES = Path(__file__).parents[2] / "examples"
LEAD = ("--model", "lead")


@pytest.fixture
def answer_with(monkeypatch):
    """Stands in for the model with a bare status, and collects the topics that it is asked."""

    def install(status):
        def answer(documents, topic, max_words):
            topics.append(topic)
            return build_result(status, coverage=[{"paragraphs": 1, "used": 0} for _ in documents])

        topics = []
        monkeypatch.setattr(summarize, "load_summarizer", lambda *_: Summarizer(answer))
        return topics

    return install


def test_references_name_the_file_and_the_line_or_page(tomds, make_pdf):
    Path("a.txt").write_text("\nThe bridge opened in 1931. It carries trams.\n")
    Path("b.pdf").write_bytes(make_pdf([], ["Floods closed it in 1987."]))
    status, out, err = tomds("summarize", "a.txt", "b.pdf", *LEAD)
    assert (status, err) == (0, "Summarizing 2 documents\n")
    assert out == (
        "The bridge opened in 1931. [1] It carries trams. [1] Floods closed it in 1987. [2]\n\n"
        "[1] a.txt, line 2\n[2] b.pdf, page 2\n"
    )


@pytest.mark.parametrize("paths", [[], ["-"]])
def test_standard_input_is_read(tomds, paths):
    outcome = tomds("summarize", *paths, *LEAD, stdin="The café is shut.".encode("utf-16"))
    assert outcome.out == "The café is shut. [1]\n\n[1] standard input, line 1\n"


def test_json_adds_places_and_skipped_files_to_the_result(tomds):
    Path("a.txt").write_text("\nThe bridge is shut.")
    Path("photo.png").write_bytes(bytes(64))
    result = json.loads(tomds("summarize", ".", "--json", *LEAD).out)
    assert result["summary_text"] == "The bridge is shut."
    place = {"document": 0, "start": 1, "end": 20, "file": "a.txt", "line": 2, "quote": "The bridge is shut."}
    assert result["sentences"][0]["sources"][0].items() >= place.items()
    assert result["coverage"][0].items() >= {"paragraphs": 1, "used": 1, "file": "a.txt", "name": "a.txt"}.items()
    assert [skipped["file"] for skipped in result["skipped"]] == ["photo.png"]


def test_json_locates_the_sources_of_conflicts(tomds, monkeypatch):
    source = {"document": 0, "start": 1, "end": 9, "id": None, "context": ""}
    result = build_result("ok", [], [{"paragraphs": 1, "used": 1}], [{"sources": [source], "latest": 0}])
    monkeypatch.setattr(summarize, "load_summarizer", lambda *_: Summarizer(lambda *_: result))
    located = {**source, "file": "standard input", "line": 2, "quote": "97 died."}
    outcome = tomds("summarize", "--json", stdin=b"\n97 died.")
    assert json.loads(outcome.out)["conflicts"] == [{"sources": [located], "latest": 0}]


def test_each_document_gets_an_answer_or_a_note(tomds, monkeypatch, stub_model, cases):
    monkeypatch.setattr(summarize, "load_summarizer", lambda *_: stub_model)
    Path("a.txt").write_text(cases.A)
    Path("b.csv").write_text(f"text\n{cases.C}\n{cases.B}")
    command = ("summarize", ".", "--topic", cases.T, "--by-document")
    status, out, err = tomds(*command)
    assert status == 0 and "Not used" not in err
    assert out.split("\n\n") == [
        "a.txt\nThe Orlen Bridge opened in 1931. [1]",
        "b.csv, row 2\nNo answer: it says nothing about this topic.",
        "b.csv, row 3\nFloods closed the Orlen Bridge in 1987. [2]",
        "[1] a.txt, line 1\n[2] b.csv, row 3\n",
    ]
    last = json.loads(tomds(*command, "--json").out)["documents"][2]
    assert (last["name"], last["sentences"][0]["sources"][0]["row"]) == ("b.csv, row 3", 3)


def test_every_example_is_read_and_the_summary_keeps_to_its_length(tomds):
    result = json.loads(tomds("summarize", EXAMPLES, "--json", "--max-words", 40, *LEAD).out)
    assert [counts["paragraphs"] > 4 for counts in result["coverage"]] == [True] * 5
    assert 20 < len(result["summary_text"].split()) <= 40


def test_a_file_without_prose_is_named(tomds):
    Path("a.txt").write_text("The bridge is shut.")
    Path("b.html").write_text("<html><body><h1>403 Forbidden</h1></body></html>")
    status, out, err = tomds("summarize", ".", *LEAD)
    assert status == 0 and "Forbidden" not in out and err.splitlines()[-1].endswith("): b.html")


@pytest.mark.parametrize(
    ("options", "topic"),
    [
        ([], None),
        (["--topic", "cost = 5?"], "cost = 5?"),
        (["--keyword", "flood damage=2.5", "--keyword", "bridge"], {"flood damage": 2.5, "bridge": 1}),
    ],
)
def test_the_topic_reaches_the_model(tomds, answer_with, options, topic):
    topics = answer_with("nothing_relevant")
    tomds("summarize", *options, stdin=b"The bridge is shut.")
    assert topics == [topic]


@pytest.mark.parametrize(
    ("status", "exit_status", "message"),
    [
        ("nothing_relevant", 0, "say nothing about this topic"),
        ("limit_too_small", 0, "raise --max-words"),
        ("no_text", 1, "hold no text"),
        ("unsupported_language", 1, "not in English"),
    ],
)
def test_an_empty_summary_is_explained(tomds, answer_with, status, exit_status, message):
    answer_with(status)
    outcome = tomds("summarize", stdin=b"The bridge is shut.")
    assert (outcome.status, outcome.out) == (exit_status, "") and message in outcome.err
    assert json.loads(tomds("summarize", "--json", stdin=b"The bridge is shut.").out)["status"] == status


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["scan.pdf"], "scan.pdf: is a PDF with no text layer"),
        (["photo.png"], "photo.png: is an image"),
        (["--topic", "bridge " * 2000], "the limit is"),
        (["--keyword", "flood=much"], "must be a number"),
        (["--keyword", "flood=-1"], "0 or more"),
        (["--max-words", "0"], "argument --max-words"),
        (["--encoding", "klingon"], "unknown encoding"),
        (["--html", "missing/page.html"], "missing/page.html: cannot be written"),
        (["--html", "a.txt/page.html"], "a.txt/page.html: cannot be written"),
        (["--whole-sources"], "is for the page that --html writes"),
        (["--by-document", *LEAD], "--by-document needs a TOMDS model, and lead is a baseline"),
        (["--check", "wording", *LEAD], "--check needs a TOMDS model"),
        (["--html", "a.txt"], "a.txt: is one of the files to summarize"),
    ],
)
def test_bad_input_is_refused_before_the_model_loads(tomds, monkeypatch, make_pdf, arguments, message):
    monkeypatch.setattr(summarize, "load_summarizer", lambda *_: pytest.fail("the model was loaded"))
    Path("a.txt").write_text("The bridge is shut.")
    Path("scan.pdf").write_bytes(make_pdf(None))
    Path("photo.png").write_bytes(bytes(range(256)))
    status, out, err = tomds("summarize", "a.txt", *arguments)
    assert status != 0 and out == "" and message in err


def test_escape_sequences_never_reach_the_terminal(tomds):
    Path("a\x1b[2J.txt").write_text("The bridge \x1b]0;title\x07is \u202eshut.")
    Path("b\x1b[2J.png").write_bytes(bytes(64))
    _, out, err = tomds("summarize", ".", *LEAD)
    assert "shut" in out and "Skipped" in err
    assert not {"\x1b", "\u202e"} & set(out + err)


def test_names_survive_a_legacy_console():
    done = subprocess.run(
        [sys.executable, "-m", "tomds.app", "summarize", *LEAD],
        input="The boats moor at Łęgów Quay.".encode("utf-8-sig"),
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode().startswith("The boats moor at Łęgów Quay. [1]")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "tomds.app", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "summarize" in done.stdout and "argparse" in imported
    assert not imported & {"torch", "transformers", "datasets", "numpy", "trafilatura", "gradio"}
