import json

import pytest
import torch

from tomds.configuration import preset
from tomds.errors import TomdsError
from tomds.hub import load_model, warm_start
from tomds.hub.deltas import apply_delta
from tomds.training.hardware import hardware_settings
from tomds.training.recipes import parse_settings
from tomds.training.run import main


def test_the_default_recipe_writes_a_delta_for_a_plain_warm_start(
    run, tmp_path, tiny_bart, tiny_reader, reader_flags, train_file, logits
):
    delta = tmp_path / "weights" / "delta.safetensors"
    trainer = run(
        tmp_path / "out",
        *("--model_name_or_path", tiny_bart, "--delta_file", delta, "--max_steps", 3, *reader_flags),
        *("--validation_file", f"{train_file}:2", "--generation_overrides", "max_length=12"),
        recipe="default",
    )
    tokenizer = trainer.processing_class
    trained = logits(trainer.model, tokenizer)
    model, _ = warm_start(tiny_bart, tiny_reader)
    assert not torch.allclose(logits(model, tokenizer), trained, atol=0.1)
    apply_delta(model, delta)
    torch.testing.assert_close(logits(model, tokenizer), trained, atol=0.02, rtol=0)  # the delta is float16

    for switch in ("use_discourse_attention", "use_graph_attention", "use_topic_attention"):
        before = logits(model, tokenizer)
        setattr(model.config, switch, False)
        assert not torch.equal(logits(model, tokenizer), before), switch

    reloaded, own_tokenizer = load_model(tmp_path / "out")
    assert (reloaded.config.support_check, own_tokenizer.read_ratio) == (
        preset("default")["model"]["support_check"],
        preset("default")["tokenizer"]["read_ratio"],
    )
    torch.testing.assert_close(logits(reloaded, own_tokenizer), trained, atol=1e-4, rtol=0)


def test_flags_override_the_recipe(command, tmp_path):
    recipe = tmp_path / "mine.yaml"
    recipe.write_text(
        "preset: default\nlora_r: 4\nweight_decay: 1e-2\nsave_strategy: no\nmodel: {dropout: 0.2}\n"
        "with_peft: {warmup_steps: 7, seed: 5}"
    )
    flags = ["--lora_r", 2, "--use_peft", "--config_overrides", "use_topic_attention=false", "dropout=0"]
    settings = parse_settings(command(tmp_path, *flags, "--tokenizer_overrides", "read_ratio=none", recipe=recipe))
    assert settings.model.lora_r == 2
    assert (settings.training.weight_decay, settings.training.warmup_steps, settings.training.seed) == (0.01, 0, 5)
    assert settings.training.save_strategy == "no"
    assert settings.overrides.model == preset("default")["model"] | {"use_topic_attention": False, "dropout": 0}
    assert settings.overrides.tokenizer["read_ratio"] is None
    assert parse_settings(command(tmp_path, recipe=recipe)).training.seed != 5


def test_without_a_recipe_or_a_model_the_default_model_is_fine_tuned(monkeypatch, tiny_folder, train_file, tmp_path):
    for module in ("tomds.training.starting_point", "tomds.hub.adapters"):
        monkeypatch.setattr(f"{module}.default_model", lambda: str(tiny_folder))
    assert main(["--train_file", str(train_file), "--use_peft", "--output_dir", str(tmp_path), "--max_steps", "1"]) == 0
    assert json.loads((tmp_path / "config.json").read_text())["adapter_base"]["kind"] == "default"
    model, tokenizer = load_model(tmp_path)
    assert (model.config.support_check, tokenizer.read_ratio) == ("facts", 4)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--config_overrides", "use_topics=false"], "unknown model setting use_topics"),
        (["--config_overrides", "dropout"], "NAME=VALUE"),
        (["--config_overrides", "dropout=much"], "dropout"),
        (["--config_overrides", "use_topic_attention=maybe"], "use_topic_attention"),
        (["--config_overrides", "support_check=all"], "support_check must be one of"),
        (["--streaming", "--max_steps", -1], "--max_steps"),
        (["--early_stopping_patience", 1], "--validation_file"),
        (["--from_scratch"], "--model_name_or_path"),
        (["--train_file", "absent.jsonl"], "absent.jsonl: no such file"),
        (["--use_peft", "--lora_target_modules", "query"], "'query' names no linear layer"),
        (["--resume_from_checkpoint", "absent"], "not a complete checkpoint"),
    ],
)
def test_bad_settings_get_one_message(command, tmp_path, tiny_folder, capsys, flags, message):
    assert main(command(tmp_path, "--model_name_or_path", tiny_folder, *flags)) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_a_bad_recipe_is_named(command, tmp_path):
    with pytest.raises(TomdsError, match="default, few-shot, finetune, paper"):
        parse_settings(command(tmp_path, recipe="papers"))
    (tmp_path / "mine.yaml").write_text("lerning_rate: 1")
    with pytest.raises(TomdsError, match="mine.yaml: unknown setting lerning_rate"):
        parse_settings(command(tmp_path, recipe=tmp_path / "mine.yaml"))


@pytest.mark.parametrize(
    ("native", "asked", "used"), [(False, None, False), (False, True, False), (True, None, True), (True, False, False)]
)
def test_a_cpu_uses_bfloat16_only_if_it_has_it(monkeypatch, native, asked, used):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert hardware_settings({"use_cpu": True, "bf16": asked, "fp16": None})["bf16"] is used
