import pytest
import torch
from torch.testing import assert_close
from transformers import BartForConditionalGeneration, BertConfig

from tomds import TomdsConfig, TomdsError, TomdsForConditionalGeneration
from tomds.hub import warm_start


def test_a_batch_gives_the_logits_of_single_calls(tiny, examples, collate):
    together = tiny[0](**collate(*examples)).logits
    for row, example in zip(together, examples, strict=True):
        assert_close(row[: len(example["labels"])], tiny[0](**collate(example)).logits[0], atol=1e-4, rtol=1e-4)


def test_save_and_reload(tiny, examples, collate, tmp_path):
    model = tiny[0]
    model.encoder.layers[0].self_attn.discourse.alpha.data.normal_()
    model.save_pretrained(tmp_path)
    reloaded = TomdsForConditionalGeneration.from_pretrained(tmp_path)
    assert torch.equal(reloaded(**collate(*examples)).logits, model(**collate(*examples)).logits)
    assert reloaded.lm_head.weight is reloaded.get_input_embeddings().weight


def test_the_topic_alone_moves_the_logits_and_gets_a_gradient(tiny, examples, collate):
    model, inputs = tiny[0], collate(examples[0])
    other = {name: collate(examples[1])[name] for name in ("topic_ids", "topic_weights")}
    assert (model(**inputs).logits - model(**{**inputs, **other}).logits).abs().max() > 1e-2
    inputs["topic_weights"].requires_grad_()
    model(**inputs).loss.backward()
    assert inputs["topic_weights"].grad.abs().max() > 0
    assert model.decoder.layers[0].topic_attn.k_proj.weight.grad.abs().max() > 0


@pytest.mark.parametrize(
    ("switch", "its_input"),
    [
        ("use_discourse_attention", "edu_ids"),
        ("use_graph_attention", "paragraph_graph"),
        ("use_topic_attention", "topic_ids"),
    ],
)
def test_each_switch_removes_exactly_its_own_input(build_tiny, examples, collate, switch, its_input):
    inputs = collate(examples[2]) | {name: collate(examples[0])[name] for name in ("topic_ids", "topic_weights")}
    inputs["paragraph_graph"] = torch.eye(3)[None]
    whole, ablated = build_tiny()[0], build_tiny(**{switch: False})[0]
    assert not torch.allclose(ablated(**inputs).logits, whole(**inputs).logits, atol=1e-4)
    assert_close(ablated(**inputs).logits, whole(**{**inputs, its_input: None}).logits)


def test_a_warm_start_on_one_paragraph_is_bart(tiny_bart, tiny_reader, examples, collate):
    model, _ = warm_start(tiny_bart, tiny_reader)
    inputs = collate(examples[1])
    assert inputs["paragraph_ids"].max() == 0
    plain = {name: inputs[name] for name in ("input_ids", "labels")}
    expected = BartForConditionalGeneration.from_pretrained(tiny_bart)(**plain)
    for given in (plain, inputs):  # the topic and the discourse start as no-ops
        assert_close(model(**given).logits, expected.logits, atol=1e-4, rtol=1e-4)
        assert_close(model(**given).loss, expected.loss)


def test_a_warm_start_names_what_is_wrong(tmp_path):
    BertConfig().save_pretrained(tmp_path)
    with pytest.raises(TomdsError, match="needs a BART checkpoint.*bert"):
        warm_start(tmp_path)
    with pytest.raises(TomdsError, match="missing"):
        warm_start(tmp_path / "missing")


def test_a_later_format_is_refused():
    with pytest.raises(TomdsError, match="newer tomds"):
        TomdsConfig(format_version=99)


def test_the_input_has_one_pair_of_marks_and_text_stays_text(tiny, cases):
    tokenizer = tiny[1]
    ids = tokenizer.prepare([cases.A, "The toll is <s>4</s> 2 crowns <pad> today."]).input_ids[0].tolist()
    assert [token for token in ids if token in tokenizer.all_special_ids] == [0, 2]
    assert "<s>4</s> 2 crowns <pad>" in tokenizer.decode(ids, skip_special_tokens=True)
