import json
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


def test_a_folder_that_holds_no_model_gets_one_message(tomds):
    Path("empty").mkdir()
    status, out, err = tomds("summarize", EXAMPLES, "--model", "empty")
    assert (status, out) == (1, "") and err.splitlines()[-1].startswith("tomds: error: empty")


@pytest.mark.parametrize("device", ["abacus", "cuda:99"])
def test_an_unusable_device_is_named(tomds, tiny_folder, device):
    status, _, err = tomds("summarize", EXAMPLES, "--model", tiny_folder, "--device", device)
    assert status == 1 and device in err.splitlines()[-1]
