import pytest
import torch
from torch.testing import assert_close
from transformers import BartForConditionalGeneration, TextIteratorStreamer

from tomds import TomdsError
from tomds.hub import warm_start
from tomds.network.repeats import RepeatLimit

# Without repeat blocking, a tiny random model writes one token for ever.
VARIED = {"no_repeat_ngram_size": 2}
STRATEGIES = [{}, {"num_beams": 3}, {"do_sample": True}, {"num_beams": 3, "num_return_sequences": 2}]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("rows", [1, 3])
def test_the_cache_changes_nothing(tiny, examples, collate, strategy, rows):
    outputs = []
    for use_cache in (True, False):
        torch.manual_seed(0)
        outputs.append(
            tiny[0].generate(**collate(*examples[:rows], labels=False), use_cache=use_cache, **strategy, **VARIED)
        )
    assert torch.equal(*outputs)


@pytest.mark.parametrize("beams", [1, 3])
def test_a_batch_writes_what_single_calls_write(tiny, examples, collate, beams):
    together = tiny[0].generate(**collate(*examples, labels=False), num_beams=beams, **VARIED)
    for row, example in zip(together, examples, strict=True):
        alone = tiny[0].generate(**collate(example, labels=False), num_beams=beams, **VARIED)[0]
        assert torch.equal(row[: len(alone)], alone)


def test_beams_that_share_a_memory_match_barts(tiny_bart, tiny_reader, examples, collate):
    inputs = {name: collate(*examples)[name] for name in ("input_ids", "attention_mask")}
    options = {"num_beams": 3, "max_length": 12, "forced_bos_token_id": 0, "forced_eos_token_id": 2, **VARIED}
    expected = BartForConditionalGeneration.from_pretrained(tiny_bart).generate(**inputs, **options)
    assert torch.equal(warm_start(tiny_bart, tiny_reader)[0].generate(**inputs, **options), expected)


def test_beams_are_scored_with_the_papers_length_penalty(tiny, examples, collate):
    model, inputs = tiny[0], collate(examples[0], labels=False)
    output = model.generate(**inputs, num_beams=3, length_penalty=0.4, return_dict_in_generate=True, output_scores=True)
    written = output.sequences[:, 1:]
    logits = model(**inputs, decoder_input_ids=output.sequences[:, :-1]).logits
    total = logits.log_softmax(-1).gather(2, written[..., None]).sum()
    assert_close(output.sequences_scores[0], total / ((5 + written.shape[1]) / 6) ** 0.4)


def test_a_streamer_gets_the_text(tiny, examples, collate):
    model, tokenizer = tiny
    streamer = TextIteratorStreamer(tokenizer, skip_special_tokens=True)
    ids = model.generate(**collate(examples[0], labels=False), streamer=streamer, **VARIED)
    assert "".join(streamer) == tokenizer.decode(ids[0], skip_special_tokens=True)


def test_attentions_and_hidden_states_come_back(tiny, examples, collate):
    inputs = collate(*examples, labels=False)
    flags = dict.fromkeys(("return_dict_in_generate", "output_attentions", "output_hidden_states"), True)
    output = tiny[0].generate(**inputs, num_beams=2, **flags)
    weights = output.cross_attentions[1][0]
    assert weights.shape == (6, 2, 1, inputs["input_ids"].shape[1])
    assert torch.equal(weights[::2, 0, 0] > 0, inputs["attention_mask"].bool())
    assert len(output.decoder_hidden_states[0]) == len(output.encoder_hidden_states) == 3


def test_a_static_cache_writes_the_same(tiny, examples, collate):
    inputs = collate(*examples, labels=False) | VARIED
    assert torch.equal(tiny[0].generate(**inputs, cache_implementation="static"), tiny[0].generate(**inputs))


def test_contradictory_lengths_are_refused(tiny, examples, collate):
    with pytest.raises(TomdsError, match="min_length=50"):
        tiny[0].generate(**collate(examples[0], labels=False), min_length=50, max_length=10)


def test_a_run_may_repeat_as_often_as_the_source_has_it():
    limit = RepeatLimit(3, torch.tensor([[4, 5, 6, 9, 4, 5, 6], [4, 5, 6, 9, 9, 9, 9]]))
    written = torch.tensor([[4, 5, 6, 7, 8, 7, 4, 5], [4, 5, 6, 4, 5, 6, 4, 5]] * 2)  # two beams for each source
    assert limit(written, torch.zeros(4, 10)).isinf().nonzero().tolist() == [[1, 6], [2, 6], [3, 6]]


@pytest.mark.parametrize("beams", [1, 3])
def test_the_repeat_limit_stops_a_loop(build_tiny, examples, collate, beams):
    def repeats(**config):
        ids = build_tiny(**config)[0].generate(**collate(examples[0], labels=False), num_beams=beams, min_length=24)
        runs = ids[0].unfold(0, 3, 1)
        return len(runs) - len(runs.unique(dim=0))

    assert repeats() > repeats(repeat_limit_size=3) == 0
