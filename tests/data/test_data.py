import csv
import gzip
import json
from dataclasses import asdict

import datasets
import pytest

from tomds.data.examples import Columns, Example, iter_rows
from tomds.errors import TomdsError
from tomds.evaluation.data import load_examples
from tomds.text.documents import Document

GOOD = '{"documents": ["A."], "summary": "A."}'


@pytest.fixture
def rows():
    return [
        {"id": "a", "topic": "floods", "documents": ["Floods came.", "Trams stopped."], "summaries": ["Floods."]},
        {"id": "b", "topic": "bread", "documents": ["The café sells rye, too."], "summaries": ["Rye.", "Bread."]},
    ]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({key: json.dumps(v) if isinstance(v, list) else v for key, v in row.items()} for row in rows)


WRITERS = {
    "data.jsonl.gz": lambda path, rows: path.write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode())),
    "array.json": lambda path, rows: path.write_text(json.dumps(rows, indent=1)),
    "lines.json": lambda path, rows: datasets.Dataset.from_list(rows).to_json(path),
    "data.csv": write_csv,
    "data.parquet": lambda path, rows: datasets.Dataset.from_list(rows).to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_examples(name, rows, tmp_path):
    WRITERS[name](tmp_path / name, rows)
    assert load_examples(tmp_path / name) == [Example(**row) for row in rows]


def test_a_dataset_gives_its_validation_split_unless_told(rows, tmp_path):
    (tmp_path / "train.jsonl").write_text(json.dumps(rows[0]))
    (tmp_path / "validation.jsonl").write_text(json.dumps(rows[1]))
    assert load_examples(tmp_path)[0].id == "b"
    assert load_examples(tmp_path, split="train")[0].id == "a"
    with pytest.raises(TomdsError, match="no split 'test', only train, validation"):
        load_examples(tmp_path, split="test")


def test_columns_can_be_renamed_and_single_texts_become_lists():
    rows = [{"query": "floods", "article": "Floods came.", "abstract": "Floods."}]
    columns = Columns(documents="article", summaries="abstract", topic="query")
    assert load_examples(rows, columns=columns) == [Example("1", "floods", ["Floods came."], ["Floods."])]
    with pytest.raises(TomdsError, match="'title' is missing; the row has 'query', 'article', 'abstract'"):
        load_examples(rows, columns=Columns(documents="article", summaries="abstract", topic="title"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"summary": "A."}', "field 'documents' is missing"),
        (b'{"documents": [null], "summary": "A."}', "field 'documents': item 0 must be a text"),
        (b'{"documents": 3, "summary": "A."}', "field 'documents' must be a text or a list"),
        (b'{"documents": ["caf\xe9"], "summary": "A."}', "field 'documents' is not valid UTF-8"),
        (b'{"documents": ["A."]}', "field 'summary' is missing"),
        (b'{"documents": ["A."], "summaries": [" "]}', "field 'summaries' holds no reference"),
        (b'{"documents": ["A."], "summary": "A.", "topic": 7}', "field 'topic': topic must be"),
        (b'{"documents": ', "not valid JSON"),
        (b"[1]", "must be an object"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_go_on(line, message, tmp_path):
    path = tmp_path / "data.jsonl"
    path.write_bytes(b"\n".join([GOOD.encode(), line, b"", GOOD.encode()]))
    first, error, last = iter_rows(path)
    assert (first.id, last.id) == ("1", "3")
    assert str(error).startswith(f"{path}, line 2: {message}")
    with pytest.raises(TomdsError, match="line 2"):
        load_examples(path)
    assert load_examples(path, limit=1) == [first]


def test_csv_cells_stay_text_and_errors_count_physical_lines(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text('topic,documents,summary\n1984,"[sic] One.\nTwo.",NA\nshort,row\n')
    example, error = iter_rows(path)
    assert (example.topic, example.documents, example.summaries) == ("1984", ["[sic] One.\nTwo."], ["NA"])
    assert "line 4: has 2 cells" in str(error)


def test_a_table_may_have_semicolons_a_title_and_empty_rows(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("Cuttings;\n\n documents ;summary\nOne, two.;One.\n;\n")
    assert load_examples(path) == [Example("1", None, ["One, two."], ["One."])]


def test_the_case_of_a_column_name_does_not_matter():
    rows = [{"ID": "a", "Topic": "floods", "Documents": "Floods came.", "SUMMARIES": "Floods."}]
    assert load_examples(rows) == [Example("a", "floods", ["Floods came."], ["Floods."])]


def test_a_stray_quote_spoils_only_its_row(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text('documents,summary\n"One" two.,One.\nThree.,Three.\n')
    error, example = iter_rows(path)
    assert "line 2: not valid CSV" in str(error) and example.documents == ["Three."]


def test_a_python_list_in_a_csv_cell_is_not_mistaken_for_one_document(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("documents,summary\n\"['One.', 'Two.']\",One.\n")
    with pytest.raises(TomdsError, match="line 2: field 'documents' holds a Python list; write it as JSON"):
        load_examples(path)


def test_references_are_optional_when_not_needed():
    assert load_examples([{"documents": []}], need_summaries=False) == [Example("1", None, [])]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.jsonl", None, "no such file"),
        ("empty.jsonl", b"", "holds no examples"),
        ("data.xlsx", b"x", "unknown file type"),
        ("data.jsonl.gz", b"not gzip", "cannot be read"),
        ("data.json", b"[\n{]", "line 2: not valid JSON"),
        ("data.parquet", b"not parquet", "cannot be read"),
    ],
)
def test_an_unusable_file_is_named(name, content, message, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(TomdsError, match=f"{name}.*{message}"):
        load_examples(tmp_path / name)


def test_a_row_may_hold_records_and_its_own_limit():
    record = {"text": "Fees rose.", "id": 7, "title": "Notice", "date": "2024-04-18"}
    [example] = load_examples([{"documents": [record, "Plain."], "max_words": "40"}], need_summaries=False)
    assert example.documents == [Document("Fees rose.", 7, "Notice", "2024-04-18"), "Plain."]
    assert (example.texts, example.max_words) == (["Fees rose.", "Plain."], 40)
    assert "Notice" in json.dumps(asdict(example))
    with pytest.raises(TomdsError, match="row 1: max_words must be"):
        load_examples([{"documents": [], "max_words": 0}], need_summaries=False)


def test_a_parquet_file_name_is_not_a_pattern(rows, tmp_path):
    WRITERS["data.parquet"](tmp_path / "w1.parquet", rows)
    assert len(load_examples((tmp_path / "w1.parquet").rename(tmp_path / "w[1].parquet"))) == 2


def test_a_dataset_with_several_configs_is_read_by_name(rows, tmp_path):
    for row in rows:
        (tmp_path / f"{row['id']}.jsonl").write_text(json.dumps(row))
    configs = "".join(f"- config_name: {name}\n  data_files: {name}.jsonl\n" for name in "ab")
    (tmp_path / "README.md").write_text(f"---\nconfigs:\n{configs}---\n")
    assert [example.id for example in load_examples(f"{tmp_path}:b")] == ["b"]
    with pytest.raises(TomdsError, match="has several configs; write .*:CONFIG, with one of a, b"):
        load_examples(tmp_path)
