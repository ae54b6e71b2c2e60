import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
from peft import PeftModel

from tomds import TomdsError, TomdsForConditionalGeneration
from tomds.hub import export, load_model, load_pipeline
from tomds.hub.adapters import identify
from tomds.hub.building import warm_start_model
from tomds.hub.default import default_folder_name
from tomds.runtime.acceleration import Accelerated
from tomds.runtime.quantization import Int8Linear, int8_is_fast
from tomds.saving.adapters import ADDITIONS, BASE_VARIABLE, same_weights, weight_projections
from tomds.training.arguments import ModelArguments
from tomds.training.lora import with_lora


@pytest.fixture(scope="module")
def adapter(own_caches, run, tmp_path_factory, tiny_folder, logits):
    folder = tmp_path_factory.mktemp("adapter")
    trainer = run(
        folder,
        *("--model_name_or_path", tiny_folder, "--use_peft", "--activation_checkpointing"),
        *("--config_overrides", "use_graph_attention=false", "--tokenizer_overrides", "read_ratio=7"),
        *("--generation_overrides", "max_length=20"),
    )
    model, tokenizer = trainer.model, trainer.processing_class
    return SimpleNamespace(folder=folder, model=model, tokenizer=tokenizer, logits=logits(model, tokenizer))


def close(actual, expected):
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=0)


def test_with_checkpointing_every_adapter_and_addition_changes(adapter, tiny_folder):
    start = load_model(tiny_folder)[0].state_dict()
    trained = {name: w for name, w in adapter.model.get_base_model().named_parameters() if w.requires_grad}
    for side in ("encoder", "decoder"):
        ups = [weight for name, weight in trained.items() if name.startswith(side) and "lora_B" in name]
        assert len(ups) == {"encoder": 12, "decoder": 20}[side]
        assert all(weight.any() for weight in ups)
    whole = {name.replace(".modules_to_save.default", ""): w for name, w in trained.items() if "lora_" not in name}
    assert set(whole) == set(filter(ADDITIONS.match, start))
    # A bias on every key alike cancels in the softmax.
    assert not [name for name in whole if torch.equal(whole[name], start[name]) and "k_proj.bias" not in name]


def test_reloaded_and_merged_outputs_agree(adapter, tiny_folder, tmp_path, logits):
    model, tokenizer = load_model(adapter.folder)
    close(logits(model, tokenizer), adapter.logits)
    assert (model.config.use_graph_attention, tokenizer.read_ratio, model.generation_config.max_length) == (
        False,
        7,
        20,
    )
    assert model.config.use_cache
    assert model.lm_head.weight is model.get_input_embeddings().weight

    base = TomdsForConditionalGeneration.from_pretrained(tiny_folder, use_graph_attention=False)
    close(logits(PeftModel.from_pretrained(base, adapter.folder), tokenizer), adapter.logits)

    export(tmp_path / "merged", adapter.folder)
    assert not (tmp_path / "merged" / "adapter_config.json").exists()
    close(logits(*load_model(tmp_path / "merged")), adapter.logits)
    close(logits(*load_model(adapter.folder / "checkpoint-2")), adapter.logits)


def test_loading_options_apply_to_an_adapter(adapter):
    model = TomdsForConditionalGeneration.from_pretrained(adapter.folder, dtype=torch.bfloat16, graph_sigma=3.0)
    assert (model.dtype, model.config.graph_sigma) == (torch.bfloat16, 3)


def test_no_local_path_is_saved(adapter, tmp_path_factory):
    files = [file for file in adapter.folder.iterdir() if file.is_file()]
    assert not [file.name for file in files if str(tmp_path_factory.getbasetemp()).encode() in file.read_bytes()]


def test_it_runs_through_transformers_on_another_machine(adapter, tiny_folder, tmp_path, cases):
    shutil.copytree(adapter.folder, tmp_path / "adapter")
    shutil.copytree(tiny_folder, tmp_path / "moved")
    script = f"""
import json, sys
sys.modules["tomds"] = None  # not installed there
from transformers import AutoModel, pipeline
summarize = pipeline("summarization", model="adapter", trust_remote_code=True)
model = AutoModel.from_pretrained("adapter", trust_remote_code=True)
result = summarize({[cases.A, cases.B]!r}, topic={cases.T!r}, check="off")
print(json.dumps([result, [m.decoder.layers[0].fc1.weight.tolist() for m in (model, summarize.model)]]))
"""
    there = {"TOMDS_CACHE": str(tmp_path / "cache"), "HF_HOME": str(tmp_path / "hf"), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | there | {BASE_VARIABLE: "moved"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    result, matrices = json.loads(done.stdout)
    here = load_pipeline(adapter.folder)
    assert result == here([cases.A, cases.B], topic=cases.T, check="off")
    assert matrices == [here.model.decoder.layers[0].fc1.weight.tolist()] * 2


def test_a_base_that_is_not_there_is_asked_for(adapter, tiny_folder, tmp_path, monkeypatch, logits):
    monkeypatch.setenv("TOMDS_CACHE", str(tmp_path))
    with pytest.raises(TomdsError, match=f"{tiny_folder.name}.*not on this machine.*{BASE_VARIABLE}"):
        load_model(adapter.folder)
    model = TomdsForConditionalGeneration.from_pretrained(adapter.folder, base_model=tiny_folder)
    close(logits(model, adapter.tokenizer), adapter.logits)


def test_another_base_is_refused(adapter, build_tiny, tiny_bart, tmp_path):
    nudged, wider = build_tiny()[0], build_tiny(d_model=48)[0]
    nudged.decoder.layers[1].fc2.weight.data[3, 4] += 0.05
    nudged.save_pretrained(tmp_path / "nudged")
    wider.save_pretrained(tmp_path / "wider")
    for base in (tmp_path / "nudged", tmp_path / "wider", tiny_bart):
        with pytest.raises(TomdsError, match="has other weights"):
            TomdsForConditionalGeneration.from_pretrained(adapter.folder, base_model=base)


@torch.no_grad()
def test_the_hash_survives_rounding_but_not_one_small_step(build_tiny):
    model = build_tiny()[0]
    original = weight_projections(model)
    for weight in model.parameters():
        weight.mul_(1 + 3e-7 * torch.randn_like(weight))
    assert same_weights(weight_projections(model), original)
    for weight in model.parameters():
        weight.add_(1e-5 * torch.randn_like(weight).sign())
    assert not same_weights(weight_projections(model), original)


def test_a_base_is_named_as_publicly_as_it_can_be(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("TOMDS_CACHE", str(tmp_path))
    model = load_model(tiny_folder)[0]
    assert identify(model, "someone/model")[:2] == ("hub", "someone/model")
    assert identify(model, str(tiny_folder))[:2] == ("folder", tiny_folder.name)
    shutil.copytree(tiny_folder, tmp_path / default_folder_name())
    assert identify(model, str(tiny_folder)).kind == "default"


def test_an_adapter_can_be_trained_further(adapter, run, tmp_path, logits):
    run(tmp_path, "--model_name_or_path", adapter.folder, "--use_peft", "--learning_rate", 1e-5, "--max_steps", 1)
    change = (logits(*load_model(tmp_path)) - adapter.logits).abs().max()
    assert 1e-4 < change < 0.2


@pytest.mark.parametrize("precision", ["float32", "auto"])
def test_acceleration_runs_an_unmerged_adapter_and_leaves_it_alone(build_tiny, logits, precision):
    model, tokenizer = build_tiny(d_model=256, encoder_ffn_dim=256, decoder_ffn_dim=256, init_std=0.02)
    untrained = logits(model, tokenizer)
    adapted = with_lora(model, identify(model, None), ModelArguments())
    for weight in adapted.parameters():
        if weight.requires_grad:
            weight.data.normal_(std=0.05)
    expected, before = logits(adapted, tokenizer), {name: w.clone() for name, w in adapted.state_dict().items()}

    fast = Accelerated(precision)(adapted)
    quantized = precision == "auto" and int8_is_fast()
    assert any(isinstance(module, Int8Linear) for module in fast.modules()) == quantized
    assert (logits(fast, tokenizer) - expected).norm() < (0.1 if quantized else 1e-5) * (untrained - expected).norm()
    torch.testing.assert_close(adapted.state_dict(), before, atol=0, rtol=0)
    assert torch.equal(logits(adapted, tokenizer), expected)


def test_a_bart_and_its_saved_warm_start_are_the_same_base(tiny_bart, tmp_path):
    model = warm_start_model(str(tiny_bart))
    model.save_pretrained(tmp_path)
    assert same_weights(
        weight_projections(TomdsForConditionalGeneration.from_pretrained(tmp_path)), weight_projections(model)
    )


def test_a_base_on_the_hub_is_found_by_its_id(run, tiny_bart, reader_flags, tmp_path, monkeypatch, logits):
    repository, commit = tmp_path / "hub" / "models--someone--bart", "0" * 40
    shutil.copytree(tiny_bart, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(repository.parent))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    flags = ["--model_name_or_path", "someone/bart", "--use_peft", "--config_overrides", "cross_paragraph_layers=1"]
    trainer = run(tmp_path / "out", *flags, *reader_flags)
    monkeypatch.setenv("TOMDS_CACHE", str(tmp_path / "another"))
    close(logits(*load_model(tmp_path / "out")), logits(trainer.model, trainer.processing_class))
