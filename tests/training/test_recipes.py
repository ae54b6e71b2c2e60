import torch

from tomds.configuration import preset
from tomds.hub import load_model, warm_start
from tomds.hub.deltas import apply_delta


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
