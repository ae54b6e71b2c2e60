import json
from pathlib import Path

import pytest
import torch

from tomds.configuration import preset
from tomds.errors import TomdsError
from tomds.hub import load_model, warm_start
from tomds.hub.default import DEFAULTS, default_name
from tomds.hub.deltas import apply_delta
from tomds.training.hardware import hardware_settings
from tomds.training.recipes import parse_settings
from tomds.training.run import main, train


def test_the_default_recipe_writes_a_delta_for_a_plain_warm_start(
    command, tmp_path, tiny_bart, tiny_reader, reader_flags, train_file, sentence_file, logits
):
    delta = tmp_path / "weights" / "delta.safetensors"
    arguments = command(
        tmp_path / "out",
        *("--model_name_or_path", tiny_bart, "--delta_file", delta, "--max_steps", 3, *reader_flags),
        *("--sentence_file", sentence_file, "--config_overrides", "cross_paragraph_layers=4"),
        *("--validation_file", f"{train_file}:2", "--generation_overrides", "max_length=12"),
        recipe="default",
    )
    del arguments[1:3]  # the usual --train_file
    trainer = train(parse_settings(arguments))
    assert len(trainer.train_dataset) == 4
    sampler = trainer.get_train_dataloader().batch_sampler.sampler
    assert list(sampler.lengths) == [len(each["input_ids"][0]) + len(each["labels"]) for each in trainer.train_dataset]
    tokenizer = trainer.processing_class
    trained = logits(trainer.model, tokenizer)
    model, _ = warm_start(tiny_bart, tiny_reader)
    assert not torch.allclose(logits(model, tokenizer), trained, atol=0.1)
    apply_delta(model, delta)
    torch.testing.assert_close(logits(model, tokenizer), trained, atol=0.02, rtol=0)  # the delta is float16

    before, model.config.use_topic_attention = logits(model, tokenizer), False
    assert not torch.equal(logits(model, tokenizer), before)

    reloaded, own_tokenizer = load_model(tmp_path / "out")
    assert (reloaded.config.written_support, own_tokenizer.sentence_task) == (
        preset("default")["model"]["written_support"],
        preset("default")["tokenizer"]["sentence_task"],
    )
    torch.testing.assert_close(logits(reloaded, own_tokenizer), trained, atol=1e-4, rtol=0)


def test_the_default_recipe_builds_the_model_that_the_shipped_writer_fits(tmp_path):
    settings = parse_settings(["default", "--output_dir", str(tmp_path)])
    assert settings.overrides.for_task(None).model.items() >= DEFAULTS[default_name()].settings.items()
    assert [name for name in settings.data.sentence_file if (Path(__file__).parents[2] / name).is_file()]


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


@pytest.mark.parametrize(("saved", "tuned"), [(None, (None, 4, 3, 4)), ("edit", ("fuse", 1, None, None))])
def test_without_a_recipe_or_a_model_the_default_model_is_fine_tuned(
    monkeypatch, build_tiny, train_file, tmp_path, saved, tuned
):
    for part in build_tiny(saved, support_check="wording"):
        part.save_pretrained(tmp_path / "default")
    for module in ("training.starting_point", "hub.default"):
        monkeypatch.setattr(f"tomds.{module}.default_model", lambda: str(tmp_path / "default"))
    assert main(["--train_file", str(train_file), "--use_peft", "--output_dir", str(tmp_path), "--max_steps", "1"]) == 0
    assert json.loads((tmp_path / "config.json").read_text())["adapter_base"]["kind"] == "default"
    model, tokenizer = load_model(tmp_path)
    search = model.generation_config.num_beams, model.config.repeat_limit_size
    assert (tokenizer.sentence_task, *search, tokenizer.read_ratio) == tuned
    assert model.config.support_check == "facts"


def test_flags_win_over_the_settings_for_each_kind_of_model(command, tmp_path):
    def overrides(saved_task, *flags):
        return parse_settings(command(tmp_path, *flags)).overrides.for_task(saved_task)

    assert overrides("fuse", "--generation_overrides", "num_beams=2").generation == {"num_beams": 2}
    assert overrides("fuse", "--tokenizer_overrides", "sentence_task=none").generation["num_beams"] == 4
    edits = overrides(None, "--tokenizer_overrides", "sentence_task=edit", "--label_smoothing_factor", 0.2)
    assert (edits.tokenizer, edits.generation, edits.model["label_smoothing"]) == ({"sentence_task": "edit"}, {}, 0.2)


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
        (["--targets", "supported"], "`targets` setting is gone: leave it out"),
        (["--planner_epochs", -1], "0 or more"),
        (["--tokenizer_overrides", "sentence_task=write"], "edit, fuse or none"),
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
