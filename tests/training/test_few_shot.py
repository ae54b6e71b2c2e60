import pytest
import torch

from tomds.hub import load_model, warm_start
from tomds.training.corpus import Corpus
from tomds.training.recipes import parse_settings
from tomds.training.run import main

OPTIONS = {"document_weights": "learned", "use_sentence_graph": True, "sentence_top_k": 15}
KINDS = pytest.mark.parametrize("flags", [[], ["--use_peft"]], ids=["whole", "adapter"])


@pytest.fixture
def few_shot(run, tiny_bart, reader_flags):
    return lambda output, *flags: run(
        output, "--model_name_or_path", tiny_bart, *reader_flags, *flags, recipe="few-shot"
    )


@KINDS
def test_only_the_decoder_and_the_document_weights_change(few_shot, tmp_path, tiny_bart, tiny_reader, logits, flags):
    trainer = few_shot(tmp_path, "--max_steps", 4, *flags)
    model, tokenizer = load_model(tmp_path)
    before = dict(warm_start(tiny_bart, tiny_reader, **OPTIONS)[0].named_parameters())
    changed = {name for name, weight in model.named_parameters() if not torch.equal(weight, before[name])}
    assert {name for name in changed if not name.startswith("decoder.")} == {
        name for name in before if name.startswith("encoder.document_set.weights.")
    }
    assert {"decoder.layers.0.fc1.weight", "decoder.document_set.widen.weight"} <= changed
    torch.testing.assert_close(logits(model, tokenizer), logits(trainer.model, tokenizer), atol=1e-4, rtol=0)


@KINDS
def test_a_resumed_run_ends_where_an_unbroken_one_does(few_shot, tmp_path, weights, flags):
    flags = [*flags, "--save_strategy", "steps", "--save_steps", 1, "--config_overrides", "document_weights=uniform"]
    few_shot(tmp_path / "whole", *flags)
    few_shot(tmp_path / "resumed", *flags, "--resume_from_checkpoint", tmp_path / "whole" / "checkpoint-1")
    torch.testing.assert_close(*(weights(tmp_path / name / "checkpoint-2") for name in ("resumed", "whole")))


def test_it_stops_when_the_held_out_loss_rises_and_keeps_the_best(few_shot, tmp_path, write_rows):
    # The better the model learns the training references, the less it expects this one.
    unlike = write_rows(tmp_path / "unlike.jsonl", [{"documents": ["The bakery sells bread."], "summary": "#$" * 20}])
    trainer = few_shot(tmp_path, "--max_steps", 40, "--validation_file", unlike, "--use_peft")
    *during, final = [entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry]
    assert trainer.state.global_step < 40
    assert final == pytest.approx(min(during)) and final < during[-1]


def test_held_out_examples_are_not_trained_on(command, tmp_path, train_file):
    def ids(*flags):
        corpus = Corpus(parse_settings(command(tmp_path, *flags, recipe="few-shot")).data, seed=0)
        return [list(files[0][1]["id"]) for files in (corpus.train_rows, corpus.validation_rows)]

    kept, held_out = ids("--held_out_share", 0.25)
    assert (len(kept), len(held_out), len({*kept, *held_out})) == (6, 2, 8)
    assert list(map(len, ids("--validation_file", f"{train_file}:3"))) == [8, 3]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--trainable_modules", "decoders"], "no module decoders"),
        (["--trainable_modules", "decoder.embeddings.dropout"], "nothing to train"),
        (["--held_out_share", 1], "below 1"),
        (["--held_out_share", 0], "--validation_file or --held_out_share"),
        (["--max_train_samples", 1], "both trained on and held out"),
        (["--streaming"], "cannot split a stream"),
    ],
)
def test_bad_settings_get_one_message(command, tmp_path, tiny_bart, reader_flags, capsys, flags, message):
    assert main(command(tmp_path, "--model_name_or_path", tiny_bart, *reader_flags, *flags, recipe="few-shot")) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
