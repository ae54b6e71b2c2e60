import json
import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_an_exported_model_summarizes_and_draws_its_trees(tomds, tiny_folder):
    assert tomds("export", "copy", "--model", tiny_folder)[:2] == (0, "copy\n")
    status, out, _ = tomds("summarize", EXAMPLES, "--model", "copy", "--max-words", 40, "--json", "--html", "page.html")
    sources = [source for sentence in json.loads(out)["sentences"] for source in sentence["sources"]]
    assert status == 0 and sources
    for source in sources:
        line = Path(source["file"]).read_text(encoding="utf-8").splitlines()[source["line"] - 1]
        assert source["quote"].split()[0] in line
    assert '<ul class="tree">' in Path("page.html").read_text(encoding="utf-8")


def test_a_batch_goes_on_past_a_cluster_without_text(tomds, tiny_folder, cases):
    rows = [{"documents": [""]}, {"documents": [cases.A, cases.B]}]
    Path("data.json").write_text(json.dumps(rows))
    assert tomds("batch", "data.json", "--output", "out.jsonl", "--model", tiny_folder).status == 0
    assert [json.loads(line)["status"] for line in Path("out.jsonl").read_text().splitlines()] == ["no_text", "ok"]


def test_a_resumed_batch_never_mixes_models_or_checks(tomds, tiny_folder, build_tiny, cases):
    shutil.copytree(tiny_folder, "model")
    command = ("batch", "data.json", "--output", "out.jsonl", "--model", "model")
    Path("data.json").write_text(json.dumps([{"documents": [cases.A]}]))
    assert tomds(*command).status == 0
    before = Path("out.jsonl").read_text()
    Path("data.json").write_text(json.dumps([{"documents": [cases.A]}, {"documents": [cases.B]}]))
    for option in (["--check", "off"], ["--by-document"]):
        assert "row 1 was summarized from other data" in tomds(*command, *option).err
    model, _ = build_tiny()
    next(model.parameters()).data += 1
    model.save_pretrained("model")
    assert "by another model" in tomds(*command).err
    assert Path("out.jsonl").read_text() == before


def test_the_check_reaches_the_loader_and_each_call(tomds, monkeypatch, stub_model, cases):
    loads, calls = [], []

    def pipe(cluster, **options):
        calls.append(options)
        return [stub_model.by_document(**cluster, max_words=50)]

    pipe.analyze = stub_model.analyze
    monkeypatch.setattr("tomds.hub.load_pipeline", lambda model, **options: loads.append(options) or pipe)
    assert tomds("summarize", "--check", "wording", "--by-document", stdin=cases.A.encode()).status == 0
    assert loads == [{"precision": "auto", "device": None, "check": "wording"}]
    assert calls == [{"max_words": 120, "check": "wording", "by_document": True}]


def test_quoting_with_the_default_model_needs_no_writer(tomds, tiny_shipped, monkeypatch, cases):
    for name in ("default_model", "TomdsForConditionalGeneration.from_pretrained"):
        monkeypatch.setattr(f"tomds.hub.models.{name}", lambda *_, **__: pytest.fail("the writer was loaded"))
    status, out, _ = tomds("summarize", "--check", "wording", "--html", "page.html", stdin=cases.B.encode())
    assert status == 0 and "Floods closed the Orlen Bridge in 1987." in out
    assert '<ul class="tree">' in Path("page.html").read_text(encoding="utf-8")


def test_a_model_answers_for_each_document_and_names_the_unused(tomds, tiny_writer, cases):
    files = {"a.md": f"## Myths\n\n{cases.A}", "b.txt": cases.B, "copy.txt": cases.B, "ru.txt": "Мост закрыт."}
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    command = ("summarize", *files, "--topic", cases.T, "--model", tiny_writer, "--check", "wording")
    status, out, _ = tomds(*command, "--by-document", "--html", "each.html")
    assert status == 0 and out.count("Floods closed") == 2 and "No answer: it is not in English." in out
    assert "No answer: it is not in English." in Path("each.html").read_text(encoding="utf-8")
    status, out, err = tomds(*command, "--html", "all.html")
    assert status == 0 and out.count("Floods closed") == 1
    for note in ("(not in English): ru.txt", "(repeats another document): copy.txt"):
        assert note in err and note in Path("all.html").read_text(encoding="utf-8")


def test_a_folder_that_holds_no_model_gets_one_message(tomds):
    Path("empty").mkdir()
    status, out, err = tomds("summarize", EXAMPLES, "--model", "empty")
    assert (status, out) == (1, "") and err.splitlines()[-1].startswith("tomds: error: empty")


@pytest.mark.parametrize("device", ["abacus", "cuda:99"])
def test_an_unusable_device_is_named(tomds, tiny_folder, device):
    status, _, err = tomds("summarize", EXAMPLES, "--model", tiny_folder, "--device", device)
    assert status == 1 and device in err.splitlines()[-1]
