"""Runs the Python blocks and `tomds` commands of the README and of every page in docs/, with tiny models.

A page's snippets run in order, in one namespace and one folder that holds the files which the docs name.
"""

import io
import json
import re
import runpy
import shlex
import shutil
import socket
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from tomds.app.cli import COMMANDS, main
from tomds.evaluation.pretrained import BART, CROSS_ENCODER, NLI_MODEL

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# A pattern to search a snippet for: why such a snippet is not run here.
NOT_RUN = {
    r"^tomds publish|push_to_hub": "uploads; the tests of publishing run it against a stand-in server",
    r"DATA/|--data_dir DATA": "trains on the benchmarks' data, which is not in the repository",
    r"^accelerate launch": "starts several processes, as tests/app/test_batch.py and tests/training/ do",
}
PAGES_NOT_RUN = {"publishing.md": "uploads, and loads what it uploaded; it has tests against a stand-in server"}
PLACEHOLDERS = {
    "PATH...": "examples/",
    "DATA": "dev.jsonl",
    "FILE": "output.jsonl",
    "FOLDER": "new-folder",
    "ADAPTER": "my-adapter",
    "NAME": "lead",
}
OUR_COMMAND = re.compile(r"(cat \S+ \| )?(tomds|python train_hf\.py) |accelerate launch ")


class Snippet(NamedTuple):
    language: str  # "python" or "sh"
    code: str


def snippets(page):
    for token in MarkdownIt().parse(page.read_text("utf-8")):
        if token.type == "fence" and token.info in ("python", "py"):
            yield Snippet("python", token.content)
        elif token.type == "fence":
            commands = (
                part.strip().removeprefix("$ ") for part in re.split(r"\n|&&", token.content.replace("\\\n", ""))
            )
            yield from (Snippet("sh", command) for command in commands if OUR_COMMAND.match(command))
        for child in token.children or ():
            if child.type == "code_inline" and child.content.startswith("tomds "):
                # In prose, a command's bare name is only a mention.
                is_mention = child.content.removeprefix("tomds ") in COMMANDS
                yield Snippet("sh", child.content + " --help" * is_mention)


def is_run(snippet):
    return not any(re.search(pattern, snippet.code) for pattern in NOT_RUN)


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory, tiny_writer):
    """A tiny default model, empty caches, and no network."""
    import datasets

    def refuse(_, address):
        pytest.fail(f"a snippet tried to connect to {address}")

    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOMDS_CACHE", str(cache))
        patch.setattr(
            "tomds.hub.default._build", lambda folder: shutil.copytree(tiny_writer, folder, dirs_exist_ok=True)
        )
        patch.setattr("tomds.app.demo_page.launch", lambda *_: "no address")  # tests/app/test_demo.py serves it
        patch.setattr("gradio.Blocks.block_thread", lambda _: None)
        patch.setattr(socket.socket, "connect", refuse)
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cache / "hub"))
        patch.setattr("huggingface_hub.cached_assets_path", lambda *_: cache / "assets")
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", cache / "datasets")
        yield


@pytest.fixture(scope="module")
def users_files(stand_ins, tmp_path_factory, tiny_folder, tiny_bart, cases):
    from transformers import AutoConfig

    from tomds.training.run import main as train

    folder = tmp_path_factory.mktemp("user")
    for name in ("examples", "notes", "reports"):
        shutil.copytree(ROOT / "examples", folder / name)
    (folder / "report.txt").write_text(cases.B)
    shutil.copy(ROOT / "tests/app/report.pdf", folder)
    rows = [{"topic": cases.T, "documents": [text, cases.C], "summary": text} for text in (cases.A, cases.B)]
    for name in ("clusters", "dev", "train"):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    shutil.copytree(tiny_folder, folder / "runs/mine")
    for hub_id in (BART, CROSS_ENCODER, NLI_MODEL):  # a folder outranks the Hub model of the same name
        shutil.copytree(tiny_bart, folder / hub_id)
        AutoConfig.from_pretrained(tiny_bart, id2label={0: "entailment", 1: "neutral"}).save_pretrained(folder / hub_id)
    adapter = ["--train_file", folder / "train.jsonl", "--use_peft", "--output_dir", folder / "my-adapter"]
    assert train(list(map(str, adapter))) == 0
    return folder


def exit_status(command, monkeypatch):
    words = [PLACEHOLDERS.get(word, word) for word in shlex.split(command, comments=True)]
    piped = "report.txt"
    if words[0] == "cat":
        _, piped, _, *words = words
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(piped).read_bytes())))
    try:
        if words[0] == "tomds":
            return main(words[1:])
        monkeypatch.setattr(sys, "argv", [*words[1:], "--max_steps", "1"])
        runpy.run_path(str(ROOT / words[1]), run_name="__main__")
    except SystemExit as exit:
        return exit.code


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(map(is_run, snippets(page)))], ids=lambda page: page.name
)
def test_the_snippets_run(page, users_files, tiny_shipped, tmp_path, monkeypatch):
    if page.name in PAGES_NOT_RUN:
        pytest.skip(PAGES_NOT_RUN[page.name])
    monkeypatch.chdir(shutil.copytree(users_files, tmp_path / "user"))
    namespace = {"__name__": "__main__"}
    for language, code in filter(is_run, dict.fromkeys(snippets(page))):
        if language == "python":
            exec(compile(code, f"a block in {page.name}", "exec"), namespace)
        else:
            assert exit_status(code, monkeypatch) == 0, code
            shutil.rmtree(PLACEHOLDERS["FOLDER"], ignore_errors=True)


def test_snippets_are_found_in_blocks_and_in_prose(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "See `tomds batch` and `tomds export FOLDER`.\n\n```python\nx = 1\n```\n\n"
        "```sh\npip install . && tomds summarize a \\\n--json\ntomds publish a b\n```\n"
    )
    assert [(snippet.code, is_run(snippet)) for snippet in snippets(page)] == [
        ("tomds batch --help", True),
        ("tomds export FOLDER", True),
        ("x = 1\n", True),
        ("tomds summarize a --json", True),
        ("tomds publish a b", False),
    ]


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("hub/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
