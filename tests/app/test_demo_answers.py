from html import unescape

import pytest

from tomds.app import demo_answers
from tomds.app.summarizer import Summarizer, load_summarizer
from tomds.result import build_result

EMPTY = demo_answers.Form(None, "", "", 50, False, False, "", "")


def answer(summarizer=None, uploads=(), **fields):
    form = EMPTY._replace(uploads=list(map(str, uploads)), **fields)
    return demo_answers.answer(summarizer or load_summarizer("lead", "auto", None), form)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"pasted": " \n"}, "Add some files"),
        ({"pasted": "The bridge is shut.", "topic": "bridge " * 2000}, "the limit is 200"),
        ({"pasted": "The bridge is shut.", "max_words": None}, "1 or more"),
        ({"pasted": "The bridge is shut.", "by_document": True}, "a baseline gives no answer for each document"),
        ({"uploads": ["<b>.txt"]}, "Skipped &lt;b&gt;.txt: cannot be read"),
    ],
)
def test_bad_input_gets_a_message(form, message):
    assert message in answer(**form)


@pytest.mark.parametrize(
    ("name", "data", "fields", "label"),
    [
        ("old.txt", "The café is open.".encode("cp1252"), {}, "“Encoding of text files” under “Reading options”"),
        ("old.txt", b"The caf\xe9 is open.", {"encoding": "utf-8"}, "“Encoding of text files”"),
        ("a.csv", b"id,story\n1,The bridge is shut.", {"column": "tale"}, "“Text column of tables”"),
        ("a.txt", b"The bridge is shut.", {"max_words": 2}, "raise “Most words”"),
    ],
)
def test_messages_name_the_forms_fields_and_no_option(tmp_path, name, data, fields, label):
    (tmp_path / name).write_bytes(data)
    html = unescape(answer(uploads=[tmp_path / name], pasted="The ferry runs daily.", **fields))
    assert label in html and not any(f"--{option}" in html for option in demo_answers.LABELS)


@pytest.mark.parametrize(
    ("status", "message"),
    [("nothing_relevant", "say nothing about this topic"), ("unsupported_language", "not in English")],
)
def test_an_empty_summary_is_explained(cases, status, message):
    result = build_result(status, coverage=[{"paragraphs": 1, "used": 0}])
    assert message in answer(Summarizer(lambda *_: result), pasted=cases.A)


def test_reading_options_apply_to_files_and_files_of_one_name_are_told_apart(tmp_path):
    paths = [tmp_path / folder / "news.csv" for folder in "ab"]
    for path, story in zip(paths, ["The boats moor at Łęgów Quay.", "The bridge is shut."], strict=True):
        path.parent.mkdir()
        path.write_text(f"id,story\n1,{story}", encoding="cp1250")
    html = answer(uploads=paths, pasted="The café is open.", column="story", encoding="cp1250")
    assert all(words in html for words in ("Łęgów Quay", "The café is open.", "news.csv, row 2", "news (2).csv, row 2"))
