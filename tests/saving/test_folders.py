"""Saved folders: built whole or not at all, and usable without this package."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tomds import TomdsError
from tomds.hub import export, load_pipeline
from tomds.hub.cache import cached_folder

WITHOUT_PACKAGE = """
import json, sys
sys.modules["tomds"] = None
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline
text, folder, repository, copy = sys.argv[1:]
results = []
for name in (folder, repository, copy):
    inputs = AutoTokenizer.from_pretrained(name, trust_remote_code=True).prepare([text], "Orlen Bridge")
    for kind in (AutoModel, AutoModelForSeq2SeqLM):
        assert kind.from_pretrained(name, trust_remote_code=True).generate(**inputs).shape[1] > 1
    summarize = pipeline("summarization", model=name, trust_remote_code=True)
    results += summarize([text], topic="Orlen Bridge")
    summarize.save_pretrained(copy) if name == repository else None
print(json.dumps(results))
"""


def test_an_export_works_without_the_package_from_a_folder_and_a_hub_cache(tiny_writer, tmp_path, cases):
    export(tmp_path / "model", tiny_writer)
    repository, commit = tmp_path / "home" / "hub" / "models--local--tiny", "a" * 40
    shutil.copytree(tmp_path / "model", repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    command = [sys.executable, "-c", WITHOUT_PACKAGE, cases.B, "model", "local/tiny", "copy"]
    environment = {**os.environ, "HF_HOME": str(tmp_path / "home"), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == load_pipeline(tiny_writer)([cases.B], topic=cases.T) * 3
    assert not any(str(tmp_path.parent) in file.read_text("utf-8") for file in (tmp_path / "model").glob("*.json"))


def test_an_export_never_overwrites(tiny_folder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(TomdsError, match="already exists"):
        export(tmp_path, tiny_folder)


def test_an_interrupted_build_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("TOMDS_CACHE", str(tmp_path))

    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_folder("model", interrupted)
    assert not any(path.is_dir() for path in tmp_path.iterdir())
    assert os.listdir(cached_folder("model", lambda folder: (folder / "whole").touch())) == ["whole"]


def test_another_kind_of_model_is_named(tiny_bart):
    with pytest.raises(TomdsError, match="not a TOMDS model: it is bart"):
        load_pipeline(tiny_bart)
