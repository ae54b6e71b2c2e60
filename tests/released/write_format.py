"""Writes the current format's folder: `pytest tests/released/write_format.py`. Never rewrite a released format.

It runs under pytest to share the tiny models, and only when it is named.
"""

import json
import shutil
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from tomds.configuration_tomds import FORMAT_VERSION
from tomds.saving.adapters import BASE_VARIABLE, Base, weight_projections
from tomds.training.arguments import ModelArguments
from tomds.training.lora import save_adapter, with_lora


def make_compressible(file, period=101):
    """The parser's heads and the planner have fixed sizes. Weights that repeat take little room in an archive."""
    with safe_open(file, "pt") as opened:
        metadata = opened.metadata()
    weights = load_file(file).items()
    repeating = {name: each.flatten()[torch.arange(each.numel()) % period].view_as(each) for name, each in weights}
    save_file(repeating, file, metadata)


def test_write_the_current_format(build_tiny, cases, outputs, tmp_path, monkeypatch):
    root, kept = tmp_path, Path(__file__).with_name(f"format-{FORMAT_VERSION}")
    model, tokenizer = build_tiny("fuse", d_model=16, branch_dim=8, vocab_size=400, cross_paragraph_layers=1)
    model.generation_config.no_repeat_ngram_size = 1  # else a random model repeats one token
    model.save_pretrained(root / "model")
    adapted = with_lora(
        model, Base("folder", "model", weight_projections(model)), ModelArguments(lora_r=2, lora_alpha=2)
    )
    with torch.no_grad():
        for weight in adapted.parameters():
            if weight.requires_grad:
                weight.normal_(std=0.2)
    save_adapter(adapted, root / "adapter")
    for name in ("model", "adapter"):
        tokenizer.save_pretrained(root / name)
        for part in ("parser", "selector"):
            make_compressible(root / name / f"{part}.safetensors")
    for file in (*root.glob("*/*.py"), *root.glob("*/*.md")):
        file.unlink()

    monkeypatch.setenv(BASE_VARIABLE, str(root / "model"))
    example = {"documents": [cases.A, cases.B], "topic": cases.T, "summary": cases.A}
    features = tokenizer.encode_example(example)
    recorded = {name: outputs(root / name, example, features) for name in ("model", "adapter")}
    assert recorded["model"] != recorded["adapter"]
    shutil.make_archive(str(kept / "saved"), "xztar", root)
    recorded |= {"example": example, "features": features}
    (kept / "outputs.json").write_text(json.dumps(recorded) + "\n", "utf-8")
