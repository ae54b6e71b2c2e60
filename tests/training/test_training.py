import json
import random
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from datasets import Dataset

from tomds import TomdsCollator
from tomds.hub import load_model
from tomds.training.metrics import rouge_and_novelty

TINY = [
    *("vocab_size=400", "d_model=32", "branch_dim=32", "encoder_layers=1", "decoder_layers=1", "global_layers=1"),
    *("encoder_ffn_dim=32", "decoder_ffn_dim=32", "branch_ffn_dim=32", "dropout=0.0", "init_std=0.1"),
    *("encoder_attention_heads=2", "decoder_attention_heads=2", "branch_attention_heads=2"),
]


def test_the_paper_recipe_learns_what_only_the_topic_tells(run, write_rows, reader_flags, tmp_path):
    """Every example has the same input, so nothing but topic attention can choose between the summaries."""
    answers = {"bridge": "metres", "river": "tram", "lines": "opened", "opened": "two"}
    document = "The bridge over the river opened with two tram lines and is many metres long."
    rows = [{"topic": topic, "documents": [document], "summary": answer} for topic, answer in answers.items()]
    data = write_rows(tmp_path / "topics.jsonl", rows)

    def trained(*config):
        return run(
            tmp_path / str(len(config)),
            *("--train_file", data, "--validation_file", data, "--max_steps", 80, "--eval_steps", 40),
            *("--config_overrides", *TINY, *config, *reader_flags, "--generation_overrides", "max_length=12"),
            recipe="paper",
        )

    with_topic = trained()
    assert len({tuple(ids) for ids in with_topic.train_dataset["input_ids"]}) == 1
    assert len(with_topic.train_dataset) == 4
    losses = [log["eval_loss"] for log in with_topic.state.log_history if "eval_loss" in log]
    assert losses[-1] < losses[0]
    assert with_topic.state.log_history[-1]["eval_rouge1"] == 100
    assert trained("use_topic_attention=false").state.log_history[-1]["eval_rouge1"] <= 25
    saved, tokenizer = load_model(tmp_path / "0")
    written = saved.generate(**tokenizer.prepare([document], "river"))[0]
    assert tokenizer.decode(written, skip_special_tokens=True) == "tram"


def test_evaluation_generates_as_inference_does(run, write_rows, tiny_folder, cases, tmp_path):
    words = f"{cases.A} {cases.B} {cases.C}".split()
    rows = [{"topic": cases.T, "documents": [cases.A], "summary": " ".join(words[:n])} for n in (1, 49, 20)]
    data = write_rows(tmp_path / "dev.jsonl", rows)
    trainer = run(
        tmp_path / "out",
        *("--model_name_or_path", tiny_folder, "--validation_file", data, "--per_device_eval_batch_size", 2),
        *("--generation_overrides", "num_beams=2", "no_repeat_ngram_size=2", "max_length=30"),
        *("--max_words", 120),  # so that every row reads what inference does
    )
    lengths = [len(labels) for labels in trainer.eval_dataset["labels"]]
    assert min(lengths) == 3 and max(lengths) >= 50
    scores = json.loads((tmp_path / "out" / "eval_results.json").read_text())
    assert {"eval_loss", "eval_rouge1", "eval_rouge2", "eval_rougeLsum", "eval_novel"} <= set(scores)

    model, tokenizer = load_model(tmp_path / "out")
    assert model.generation_config.num_beams == 2
    expected = model.generate(**tokenizer.prepare([cases.A], cases.T))[0].tolist()
    for written in trainer.predict(trainer.eval_dataset).predictions:
        assert written[: len(expected)].tolist() == expected


@pytest.mark.parametrize("task", [None, "fuse"])
def test_novel_words_are_those_that_the_input_lacks(build_tiny, task):
    tokenizer = build_tiny(task)[1]
    read = [tokenizer.encode("Floods closed it"), tokenizer.encode("bridge")]
    example = {"input_ids": read if task else tokenizer.encode("Floods closed the bridge."), "references": ["x"]}
    written = np.array([[*tokenizer.encode("Floods closed the London bridge."), -100]])
    assert (
        rouge_and_novelty(tokenizer, Dataset.from_list([example]))(SimpleNamespace(predictions=written))["novel"] == 25
    )


@pytest.mark.parametrize("flags", [[], ["--use_peft"]])
def test_early_stopping_keeps_the_best_checkpoint(run, tiny_folder, train_file, weights, tmp_path, flags):
    trainer = run(
        tmp_path,
        *("--model_name_or_path", tiny_folder, "--validation_file", f"{train_file}:2", *flags),
        *("--early_stopping_patience", 1, "--save_steps", 1, "--max_steps", 20, "--predict_with_generate", "false"),
        *("--metric_for_best_model", "loss", "--greater_is_better", "true"),  # so that learning counts as no gain
    )
    best = Path(trainer.state.best_model_checkpoint)
    assert trainer.state.best_global_step < trainer.state.global_step < 20
    torch.testing.assert_close(weights(tmp_path), weights(best), atol=0, rtol=0)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_clusters_of_1_and_7_documents_give_finite_gradients_in_half_precision(build_tiny, cases, dtype):
    model, tokenizer = build_tiny()
    draw, words = random.Random(0), f"{cases.A} {cases.B} {cases.C}".lower().replace(".", "").split()
    seven = [f"The Orlen Bridge has {' '.join(draw.sample(words, 5 + n))}." for n in range(7)]
    examples = [{"topic": cases.T, "documents": [cases.A]}, {"topic": None, "documents": seven}]
    batch = TomdsCollator(tokenizer)([tokenizer.encode_example({**row, "summary": cases.B}, None) for row in examples])
    assert batch["paragraph_ids"].amax(1).tolist() == [0, 6]
    with torch.autocast("cpu", dtype):
        loss = model.train()(**batch).loss
    loss.backward()
    assert loss.isfinite()
    assert all(weight.grad.isfinite().all() for weight in model.parameters())


@pytest.mark.parametrize("kind", ["tiny_folder", "tiny_writer"])
def test_the_documented_stock_trainer_code_runs(kind, request, rows, write_rows, tmp_path, monkeypatch, logits):
    folder = request.getfixturevalue(kind)
    page = (Path(__file__).parents[2] / "docs" / "fine-tuning.md").read_text("utf-8")
    [code] = [block for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "Trainer(" in block]
    monkeypatch.setattr("tomds.hub.models.default_model", lambda: str(folder))
    monkeypatch.chdir(tmp_path)
    write_rows(Path("train.jsonl"), [{**rows[0], "summary": "A famous painter lived nearby."}, *rows])
    exec(code, {})
    (tuned, saved), (untuned, tokenizer) = load_model("my-model"), load_model(folder)
    assert saved.sentence_task == "fuse"
    assert 0 < (logits(tuned, tokenizer) - logits(untuned, tokenizer)).abs().max() < 1
