import json

import datasets
import pytest
import torch

from tomds.training.recipes import parse_settings
from tomds.training.run import train


@pytest.fixture(scope="module", autouse=True)
def own_caches(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOMDS_CACHE", str(folder / "tomds-cache"))
        patch.setenv("HF_DATASETS_CACHE", str(folder / "datasets-cache"))
        patch.setattr(datasets.config, "HF_DATASETS_CACHE", folder / "datasets-cache")
        yield


@pytest.fixture(scope="session")
def write_rows():
    def write(path, rows):
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def rows(cases):
    """Eight examples whose clusters and references differ in size."""
    texts = [cases.A, cases.B, cases.C]
    return [
        {
            "topic": cases.T,
            "documents": [cases.A, *texts[1 : 1 + index % 3]],
            "summary": " ".join(f"{cases.A} {cases.B}".split()[: 3 + 4 * index]),
        }
        for index in range(8)
    ]


@pytest.fixture(scope="session")
def train_file(tmp_path_factory, write_rows, rows):
    return write_rows(tmp_path_factory.mktemp("data") / "train.jsonl", rows)


@pytest.fixture(scope="session")
def sentence_file(tmp_path_factory, write_rows, cases):
    """Two light edits and two written sentences."""
    (opened, long), (closed, repairs) = (text.split(". ", 1) for text in (cases.A, cases.B))
    edit = {"topic": cases.T, "context": "Bridges", "before": f"{opened}.", "source": long}
    evidence = [{"text": f"{closed}.", "title": "Floods", "date": "1987-04"}, {"text": repairs, "follows": True}]
    sentences = [
        {"text": "Floods closed the bridge in April 1987, and repairs took 14 months.", "evidence": [1, 0]},
        {"text": "Repairs of the Orlen Bridge cost 3.5 million crowns.", "evidence": [1]},
    ]
    rows = [
        {**edit, "edited": long.replace("It", "The Orlen Bridge")},
        {"source": cases.C, "edited": cases.C},
        {"evidence": evidence, "summaries": [{"topic": cases.T, "sentences": sentences}]},
    ]
    return write_rows(tmp_path_factory.mktemp("data") / "sentences.jsonl", rows)


@pytest.fixture(scope="session")
def reader_flags(tiny_reader):
    return ["--tokenizer_overrides", *(f"{name}={path}" for name, path in tiny_reader.items())]


@pytest.fixture(scope="session")
def command(train_file):
    """The arguments of a short run. Later flags win."""

    def arguments(output, *flags, recipe="finetune"):
        usual = ["--train_file", train_file, "--output_dir", output, "--max_steps", 2, "--warmup_steps", 0]
        return list(map(str, [recipe, *usual, "--learning_rate", 0.01, "--bf16", "false", "--use_cpu", *flags]))

    return arguments


@pytest.fixture(scope="session")
def run(command):
    """Trains in this process, and gives the trainer."""
    return lambda *args, **kwargs: train(parse_settings(command(*args, **kwargs)))


@pytest.fixture(scope="session")
def logits(rows):
    from tomds import TomdsCollator

    def of(model, tokenizer):
        with torch.no_grad():
            return model.eval()(**TomdsCollator(tokenizer)([tokenizer.encode_example(row) for row in rows[4:6]])).logits

    return of


@pytest.fixture(scope="session")
def weights():
    from safetensors.torch import load_file

    return lambda folder: load_file(next(folder.glob("*model.safetensors")))
