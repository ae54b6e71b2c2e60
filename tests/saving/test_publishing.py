"""Uploads through the real huggingface_hub client, to a stand-in for the Hub."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from safetensors.torch import load_file, save_file

from tomds import TomdsError
from tomds.hub import load_pipeline

COMPLETE = {
    *(f"{part}.safetensors" for part in ("model", "ranker", "selector", "parser", "checker")),
    *("README.md", "NOTICE.md"),
    *("config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json"),
    "modeling_tomds.py",
}
WITHOUT_PACKAGE = """
import json, sys
sys.modules["tomds"] = None
from transformers import pipeline
row, *repositories = sys.argv[1:]
results = []
for name in repositories:
    summarize = pipeline("summarization", model=name, trust_remote_code=True)
    results.append([summarize(json.loads(row), check="off"), summarize.model.decoder.layers[0].fc1.weight.sum().item()])
summarize.push_to_hub("tester/passed-on")
print(json.dumps(results))
"""


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return Path(shutil.copytree(tiny_folder, tmp_path / "model"))


@pytest.fixture(scope="module")
def row(cases):
    return {"documents": [cases.A, cases.B], "topic": cases.T, "summary": cases.A}


@pytest.fixture(scope="module")
def training(tiny_folder, row, tmp_path_factory):
    data = tmp_path_factory.mktemp("data") / "rows.jsonl"
    data.write_text(f"{json.dumps(row)}\n" * 2)
    files = ["--model_name_or_path", tiny_folder, "--train_file", data, "--validation_file", data]
    steps = ["--max_steps", 2, "--save_steps", 1, "--warmup_steps", 0, "--learning_rate", 0.01]
    return [*files, *steps, "--use_cpu", "--bf16", "false", "--push_to_hub"]


@pytest.fixture(scope="module")
def published(user, tiny_folder, training, row, tmp_path_factory):
    """Each way to publish: {repository: the local folder that it should equal}."""
    runs = tmp_path_factory.mktemp("runs")
    assert user("tomds", "publish", tiny_folder, "tester/command")[0] == 0
    user("push_model", tiny_folder, "tester/model", tags=["bridges"])
    user("push_pipeline", tiny_folder, "pipeline")
    user("push_stock_trainer", tiny_folder, str(runs / "stock"), [row])
    assert user("train_hf", *training, "--output_dir", runs / "whole")[0] == 0
    assert user("train_hf", *training, "--output_dir", runs / "adapter", "--use_peft")[0] == 0
    folders = dict.fromkeys(("command", "model", "pipeline"), tiny_folder) | {run.name: run for run in runs.iterdir()}
    return {f"tester/{name}": folder for name, folder in folders.items()}


def card(hub, repository):
    return hub.files(repository)["README.md"].decode()


def test_each_repository_loads_without_the_package(
    hub, published, environment, row, tiny_folder, tmp_path, monkeypatch
):
    names = ["tester/command", "tester/stock", "tester/adapter"]
    command = [sys.executable, "-c", WITHOUT_PACKAGE, json.dumps(row), *names]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("TOMDS_BASE_MODEL", str(tiny_folder))
    local = [load_pipeline(published[name]) for name in names]
    expected = [[each(row, check="off"), each.model.decoder.layers[0].fc1.weight.sum().item()] for each in local]
    assert json.loads(done.stdout) == expected
    assert all(result[0]["summary_text"] for result, _ in expected)
    assert len({weights for _, weights in expected}) == len(names)
    assert set(hub.files("tester/passed-on")) == COMPLETE
    assert "CC BY-SA 4.0" in card(hub, "tester/passed-on")


@pytest.mark.parametrize("name", ["command", "model", "pipeline", "whole", "adapter"])
def test_a_repository_is_complete_and_private(hub, published, name, tmp_path_factory):
    repository = f"tester/{name}"
    files, text = hub.files(repository), card(hub, repository)
    assert set(files) == COMPLETE and hub.private[repository]
    assert not [file for file in files if str(tmp_path_factory.getbasetemp()).encode() in files[file]]
    if name != "adapter":
        assert files["model.safetensors"] == (published[repository] / "model.safetensors").read_bytes()
    metadata = ModelCard(text).data
    assert (metadata.pipeline_tag, metadata.license, metadata.base_model) == ("summarization", "other", None)
    assert ("bridges" in metadata.tags) == (name == "model")
    assert re.findall(r"(?m)^## (.*)", text) == ["Use", "Results", "Limits", "Data and terms"]
    assert f'model="{repository}"' in text and "Zeldes" in text


def test_a_trained_models_card_has_its_own_results(hub, published):
    scores = json.loads((published["tester/adapter"] / "eval_results.json").read_text())
    assert f"| 2 | {scores['eval_loss']:.2f} | {scores['eval_rouge1']:.2f} |" in card(hub, "tester/adapter")


def test_the_stock_trainer_uploads_the_terms_and_publish_completes_its_card(user, hub, published):
    assert set(hub.files("tester/stock")) >= COMPLETE
    assert user("tomds", "publish", published["tester/stock"], "tester/stock")[0] == 0
    assert "## Data and terms" in card(hub, "tester/stock")


def test_nothing_else_in_the_folder_is_uploaded(user, hub, folder):
    (folder / "checkpoint-1").mkdir()
    for name in ("training_args.bin", "checkpoint-1/optimizer.pt", "notes.txt", "mine.py", "data.json", ".env"):
        (folder / name).write_text("private")
    status, out, _ = user("tomds", "publish", folder, "tester/tidy", "--public")
    assert status == 0 and out.startswith(f"{hub.url}/tester/tidy/commit/")
    assert set(hub.files("tester/tidy")) == COMPLETE and not hub.private["tester/tidy"]


def test_a_branch_gets_new_weights_in_the_place_of_old_ones(user, hub, folder):
    user("push_model", folder, "tester/branch", max_shard_size="50kB")
    hub.files("tester/branch").update({"adapter_config.json": b"{}", "figure.png": b"kept"})
    before = dict(hub.files("tester/branch"))
    assert "model.safetensors.index.json" in before
    assert user("tomds", "publish", folder, "tester/branch", "--revision", "next")[0] == 0
    assert set(hub.files("tester/branch", "next")) == {*COMPLETE, "figure.png"}
    assert hub.files("tester/branch") == before


def test_a_card_edited_on_the_hub_stays(user, hub, folder):
    user("push_model", folder, "tester/edited")
    user("push_model", folder, "tester/edited", tags="second")
    assert "- second" in card(hub, "tester/edited")
    edited = card(hub, "tester/edited").replace("A TOMDS model", "Bridges")
    hub.files("tester/edited")["README.md"] = edited.encode()
    user("push_pipeline", folder, "tester/edited")
    assert card(hub, "tester/edited") == edited


def test_the_card_in_the_output_folder_stays_and_is_published(user, hub, training, tmp_path):
    (tmp_path / "README.md").write_text("# Mine\n")
    assert user("train_hf", *training, "--use_peft", "--output_dir", tmp_path, "--hub_model_id", "tester/own")[0] == 0
    assert (tmp_path / "README.md").read_text() == card(hub, "tester/own") == "# Mine\n"


@pytest.mark.parametrize(
    ("repository", "token", "reason"),
    [
        ("tester/none", "", "there is no token; run `hf auth login`"),
        ("tester/none", "hf_expired", "refused the token"),
        (
            "other/none",
            "hf_throwaway",
            "may not write there (HTTP 403: You cannot create a model under this namespace)",
        ),
        ("tester/no/ne", "hf_throwaway", "not a repository id"),
    ],
)
def test_a_refusal_says_why(user, hub, folder, repository, token, reason):
    status, _, error = user("tomds", "publish", folder, repository, HF_TOKEN=token)
    assert status == 1 and reason in error
    assert repository not in hub.private


def test_a_damaged_model_is_not_published(user, hub, folder):
    assert "no such folder" in user("tomds", "publish", folder / "absent", "tester/damaged")[2]
    weights = load_file(folder / "model.safetensors")
    del weights["lm_head.bias"]
    save_file(weights, folder / "model.safetensors")
    assert "lacks 1 of its weights, such as lm_head.bias" in user("tomds", "publish", folder, "tester/damaged")[2]
    assert "tester/damaged" not in hub.private


def test_a_failed_upload_leaves_nothing_and_can_be_run_again(user, hub, folder, temporary, monkeypatch):
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    weights = hashlib.sha256(before["model.safetensors"]).hexdigest()
    monkeypatch.setattr(hub, "large_files", {})
    monkeypatch.setattr(hub, "received", [])
    for lost, reason in (("/", f"cannot reach {hub.url}"), (weights, "was cut off"), ("/commit/", "was cut off")):
        with monkeypatch.context() as patch:
            patch.setattr(hub, "drops", lambda path, lost=lost: lost in path)
            status, _, error = user("tomds", "publish", folder, "tester/again")
        assert status == 1 and reason in error
        assert not hub.files("tester/again") and not list(temporary.glob("tomds-*"))
    assert user("tomds", "publish", folder, "tester/again")[0] == 0
    assert set(hub.files("tester/again")) == COMPLETE
    assert len(hub.received) == len(set(hub.received)) == 5
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_training_checks_the_token_first_and_keeps_a_model_that_it_cannot_upload(
    user, hub, training, tmp_path, monkeypatch
):
    flags = [*training, "--output_dir", tmp_path / "kept"]
    assert "refused the token" in user("train_hf", *flags, HF_TOKEN="hf_expired")[2]
    assert "not uploaded" in user("train_hf", *flags, "--hub_strategy", "checkpoint")[2]
    assert not list(tmp_path.glob("kept/*"))
    with monkeypatch.context() as patch:
        patch.setattr(hub, "drops", lambda path: "/commit/" in path)
        status, _, error = user("train_hf", *flags)
    assert status == 1
    assert user("tomds", *re.search(r"`tomds (.*)` uploads it", error)[1].split())[0] == 0
    assert "| Step | Loss |" in card(hub, "tester/kept")


def test_python_callers_get_a_tomds_error(user, folder):
    with pytest.raises(TomdsError, match="refused the token"):
        user("push_pipeline", folder, "tester/none", token="hf_expired")


def test_the_manuals_snippets_run(user, hub, folder):
    page = (Path(__file__).parents[2] / "docs/publishing.md").read_text("utf-8")
    page = page.replace("OWNER/NAME", "tester/manual").replace("my-model", folder.as_posix())
    assert user("tomds", *re.search(r"(?m)^tomds (publish .*)", page)[1].split())[0] == 0
    user("snippets", "\n".join(re.findall(r"```python\n(.*?)```", page, re.S)))
    assert set(hub.files("tester/manual")) == COMPLETE


def test_a_model_instance_finds_its_tokenizer_where_it_came_from(user, hub, folder, tmp_path):
    user("push_model", folder, "tester/origin")
    files = dict(hub.files("tester/origin"))
    files["tokenizer_config.json"] = json.dumps(
        json.loads(files["tokenizer_config.json"]) | {"max_paragraphs": 5}
    ).encode()
    hub.branches["tester/origin"]["next"] = {f"small/{name}": content for name, content in files.items()}
    options = {"revision": "next", "subfolder": "small", "token": "hf_throwaway", "cache_dir": str(tmp_path / "own")}
    max_paragraphs, pickled = user("pass_on", "tester/origin", "tester/copy", **options)
    assert max_paragraphs == json.loads(hub.files("tester/copy")["tokenizer_config.json"])["max_paragraphs"] == 5
    assert list(tmp_path.glob("own/*/snapshots/*/small/ranker.safetensors"))
    for content in (pickled, *hub.files("tester/copy").values()):
        assert b"hf_throwaway" not in content
    assert str(tmp_path).encode() not in b"".join(hub.files("tester/copy").values())


@pytest.mark.parametrize("lost", ["modeling_tomds.py", "model.safetensors", "selector.safetensors"])
def test_after_an_interrupted_first_load_the_next_one_works(user, hub, folder, cases, lost, monkeypatch):
    repository = f"tester/lost-{lost.partition('.')[0]}"
    user("push_model", folder, repository)
    with monkeypatch.context() as patch:
        patch.setattr(hub, "drops", lambda path: path.endswith(f"/{lost}"))
        assert user("load_remote", repository, cases) is None
    assert user("load_remote", repository, cases) == load_pipeline(folder)([cases.B], topic=cases.T)
