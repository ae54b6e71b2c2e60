"""Training a model that writes a sentence at a time, from references and from labelled sentences."""

import json

import pytest
import torch
from safetensors.torch import load_file

from tomds import TomdsError
from tomds.hub import export, load_model
from tomds.training import sentences
from tomds.training.examples import DataFile
from tomds.training.run import main


def load(path, cap=None):
    return sentences.load(DataFile(str(path), cap, None), seed=0)


def test_it_learns_to_write_its_references(run, tiny_writer, write_rows, cases, tmp_path):
    texts = ["Floods closed the bridge. Repairs took 14 months.", "The bridge opened in 1931."]
    rows = [{"topic": cases.T, "documents": [cases.A, cases.B], "summary": text} for text in texts]
    data = write_rows(tmp_path / "data.jsonl", rows)
    trainer = run(
        tmp_path / "out",
        *("--model_name_or_path", tiny_writer, "--train_file", data, "--validation_file", data, "--max_steps", 60),
        *("--per_device_train_batch_size", 2, "--per_device_eval_batch_size", 2, "--gradient_accumulation_steps", 1),
        *("--config_overrides", "dropout=0.0"),
    )
    scores = trainer.state.log_history[-1]
    assert (scores["eval_rouge2"], scores["eval_novel"]) == (100, 0)
    export(tmp_path / "published", tmp_path / "out")
    assert "was given the evidence" in (tmp_path / "published" / "README.md").read_text("utf-8")


def test_lora_with_checkpointing_gives_the_same_adapter_and_reloads(run, tiny_writer, train_file, tmp_path, logits):
    flags = ["--model_name_or_path", tiny_writer, "--use_peft", "--validation_file", f"{train_file}:2"]
    plain = run(tmp_path / "plain", *flags, "--planner_epochs", 0)
    run(tmp_path / "checkpointed", *flags, "--activation_checkpointing", "--planner_epochs", 0)
    trained = logits(plain.model, plain.processing_class)
    assert not torch.allclose(trained, logits(*load_model(tiny_writer)), atol=0.1)
    torch.testing.assert_close(logits(*load_model(tmp_path / "checkpointed")), trained, atol=1e-3, rtol=0)
    assert (tmp_path / "plain/selector.safetensors").read_bytes() == (tiny_writer / "selector.safetensors").read_bytes()


def test_the_planner_moves_towards_the_references_and_nothing_else_does(run, tiny_writer, write_rows, cases, tmp_path):
    row = {"topic": cases.T, "documents": [cases.A, cases.B, cases.C], "summary": "The bakery sells rye bread."}
    original = load_file(tiny_writer / "selector.safetensors")
    data = write_rows(tmp_path / "data.jsonl", [row] * 2)
    run(tmp_path / "out", "--model_name_or_path", tiny_writer, "--train_file", data, "--planner_epochs", 150)

    def best(folder):
        reading = load_model(folder)[1].read(row["documents"], row["topic"])
        return reading.cluster.sentences[reading.candidates[0].row].text

    assert best(tiny_writer) != best(tmp_path / "out") == "The Tarn Street bakery sells rye bread."
    tuned = load_file(tmp_path / "out" / "selector.safetensors")
    changed = [name for name in original if not torch.equal(original[name], tuned[name])]
    assert all(name.startswith("planner.") and not name.startswith("planner.answered.") for name in changed)
    torch.testing.assert_close(load_file(tiny_writer / "selector.safetensors"), original, atol=0, rtol=0)


def test_labelled_rows_become_assignments(sentence_file, cases):
    edit, bare, fused, single = load(sentence_file)
    assert [row["task"] for row in (edit, bare, fused, single)] == ["edit", "edit", "fuse", "fuse"]
    assert (edit["excerpts"][0]["before"], json.loads(edit["topic"])) == ("The Orlen Bridge opened in 1931.", cases.T)
    assert [(each["text"][:7], each["context"], each["follows"]) for each in fused["excerpts"]] == [
        ("Floods ", "Floods > 1987-04", False),
        ("Repairs", "", True),
    ]
    assert not single["excerpts"][0]["follows"]
    assert len(load(sentence_file, cap=3)) == 3


def test_a_condensed_sentence_keeps_its_limit_and_a_false_one_gives_way_to_its_correction(write_rows, tmp_path):
    row = {"excerpts": [{"text": "In all, repairs took 14 months."}], "sentence": "Repairs took 4 months."}
    rows = [row | {"known": "Bridges", "max_words": 5}, row | {"label": "false", "correction": "They took 14 months."}]
    first, second = load(write_rows(tmp_path / "a.jsonl", rows))
    assert (first["task"], first["known"], first["max_words"], first["target"]) == (
        "fuse",
        "Bridges",
        5,
        row["sentence"],
    )
    assert (second["max_words"], second["target"]) == (None, "They took 14 months.")


def test_written_sentences_that_lean_on_others_are_dropped(write_rows, tmp_path):
    texts = ["Repairs took 14 months.", "They took 14 months.", "Repairs took 15 months.", "Repairs in Tarn were slow."]
    summary = {"sentences": [{"text": text, "evidence": [0]} for text in texts]}
    row = {
        "evidence": [{"text": "The repairs took 14 months."}, {"text": "Tarn has 15 trams."}],
        "summaries": [summary],
    }
    assert list(load(write_rows(tmp_path / "a.jsonl", [row]))["target"]) == texts[:1]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"source": "A."}, "line 1: field 'edited' is missing"),
        ({"source": 3, "edited": "A."}, "line 1: a field has the wrong type"),
        ({"source": "A.", "edited": " "}, "line 1: a sentence or its source is empty"),
        ({"source": "A.", "edited": "A.", "topic": 3}, "line 1: topic must be"),
        ({"evidence": [], "summaries": [{"sentences": [{"text": "A.", "evidence": [-1]}]}]}, "line 1: .* has 0 items"),
        ({"evidence": [], "summaries": []}, "holds no sentence"),
    ],
)
def test_a_bad_row_is_named(write_rows, tmp_path, row, message):
    with pytest.raises(TomdsError, match=message):
        load(write_rows(tmp_path / "a.jsonl", [row]))


@pytest.mark.parametrize("flags", [[], ["--streaming"]])
def test_sentences_train_beside_references(run, tiny_writer, train_file, sentence_file, tmp_path, flags):
    files = ["--train_file", f"{train_file}:2", "--sentence_file", f"{sentence_file}:3"]
    trainer = run(tmp_path, "--model_name_or_path", tiny_writer, *files, "--per_device_train_batch_size", 3, *flags)
    assert (len(list(trainer.train_dataset)), trainer.state.global_step) == (5, 2)


def test_a_model_that_writes_whole_summaries_takes_no_sentences(command, tiny_folder, sentence_file, tmp_path, capsys):
    assert main(command(tmp_path, "--model_name_or_path", tiny_folder, "--sentence_file", sentence_file)) == 1
    assert "sentence_task=fuse" in capsys.readouterr().err.splitlines()[-1]
