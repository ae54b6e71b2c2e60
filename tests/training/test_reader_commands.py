"""Each command under `training/reader`, from its data files to a model in a folder."""

import json
import shutil
import sys
import tarfile
from importlib import import_module

import pytest
import torch

from tomds import TomdsError
from tomds.hub import encoders
from tomds.runtime.text_model import TextModel
from tomds.selection.ranker import SentenceRanker
from tomds.training.reader import ranker, selector
from tomds.training.reader.citations import load_citations

GUM = {
    "splits.md": "## train\n* GUM_a\n## dev\n* GUM_a\n",
    "GUM_a.conllu": "\n\n".join(
        f"# newpar\n# text = {noun} came\n1\t{noun}\tDiscourse=x\n2\tcame\tDiscourse=x" for noun in ("Rain", "Floods")
    ),
    "GUM_a.dis": """( Root (span 1 4)
  ( Nucleus (span 1 2) (rel2par span)
    ( Nucleus (leaf 1) (rel2par span)
    ( Satellite (leaf 2) (rel2par causal-cause)
  ( Satellite (span 3 4) (rel2par causal-result)
    ( Nucleus (leaf 3) (rel2par span)
    ( Satellite (leaf 4) (rel2par causal-cause)
""",
    "GUM_a.rsd": "",
}


@pytest.fixture
def marked(cases):
    summaries = [{"topic": "floods", "sentences": [{"evidence": [0, 1]}]}, {"topic": "tolls", "sentences": []}]
    evidence = [{"document": 1, "start": start, "end": start + 3} for start in (0, cases.B.index("Repairs"))]
    return {"id": "marked/1", "kind": "marked", "evidence": evidence, "summaries": summaries}


@pytest.fixture
def data(tmp_path, write_rows, train_file, marked, cases):
    """Each command's arguments."""
    evidence = [{"document": 0, "text": text, "follows": False} for text in (cases.A, cases.C)]
    summaries = [{"topic": "bread", "max_words": 20, "sentences": [{"evidence": [1]}]}]
    written = {"id": "written/1", "kind": "selected", "evidence": evidence, "summaries": summaries}
    sources = write_rows(tmp_path / "sources.jsonl", [{"id": "marked/1", "documents": [cases.A, cases.B]}])
    cited = [train_file, write_rows(tmp_path / "cited.jsonl", [marked, written]), "--sources", sources]
    pairs = [
        {"premise": cases.A, "sentence": "It opened in 1934.", "label": "false", "correction": "It opened in 1931."},
        {"first": {"context": "", "text": cases.A}, "second": {"context": "News", "text": cases.B}, "label": "neither"},
    ]
    with tarfile.open(tmp_path / "gum.tar", "w") as archive:
        for name, text in GUM.items():
            (tmp_path / name).write_text(text)
            archive.add(tmp_path / name, name)
    return {
        "ranker": cited,
        "selector": cited,
        "checker": [write_rows(tmp_path / "pairs.jsonl", pairs)],
        "lstm_ranker": [train_file],
        "parser": [tmp_path / "gum.tar"],
    }


@pytest.fixture
def untrained(tiny_reader):
    saved = TextModel.load(tiny_reader["ranker_file"], "float32")

    def untrained(kind):
        torch.manual_seed(0)
        model = kind(json.loads(saved.description["config"]), saved.description["vocabulary"])
        model.encoder.requires_grad_(False)
        return model

    return untrained


@pytest.mark.parametrize("name", ["ranker", "selector", "checker", "lstm_ranker", "parser"])
def test_a_command_installs_the_model_that_it_trained(name, data, untrained, tiny_folder, tmp_path, monkeypatch):
    command, folder = import_module(f"tomds.training.reader.{name}"), shutil.copytree(tiny_folder, tmp_path / "model")
    for module in (command, encoders):
        monkeypatch.setattr(module, "untrained", untrained)
    monkeypatch.setattr(selector, "model_file", {SentenceRanker: folder / "ranker.safetensors"}.get)
    monkeypatch.setattr(ranker, "_BATCHES", 5)
    arguments = [name, *data[name], "--output", tmp_path / "delta.safetensors", "--install", folder, "--epochs", 2]
    monkeypatch.setattr(sys, "argv", list(map(str, arguments)))
    command.main()

    trained = TextModel.load(folder / f"{name.removeprefix('lstm_')}.safetensors", "float32")
    assert name.replace("_", "") in type(trained).__name__.lower()
    before, after = untrained(type(trained)).state_dict(), trained.state_dict()
    assert all(weight.isfinite().all() for weight in after.values())
    assert any(not torch.equal(weight.half(), after[part].half()) for part, weight in before.items())


def test_cited_summaries_without_their_documents_are_explained(marked, write_rows, tmp_path):
    with pytest.raises(TomdsError, match=r"marked/1: .* --sources"):
        load_citations([str(write_rows(tmp_path / "cited.jsonl", [marked]))])
