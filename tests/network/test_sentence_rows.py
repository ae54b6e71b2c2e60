"""A batch of summaries, written a sentence at a time, against the same sentences as rows of their own."""

import pytest
import torch
from torch.testing import assert_close
from transformers import TextIteratorStreamer

from tomds import TomdsCollator, TomdsError
from tomds.summary.assignments import Assignment, Excerpt, encode_assignments
from tomds.text.topic import Topic

SUMMARIES = [
    ["Floods closed the bridge."],
    ["The bakery sells rye bread.", "It opened.", "Repairs took 14 months and cost 3.5 million crowns."],
    ["Two tram lines.", "The bridge is 412 metres long."],
]
VARIED = {"no_repeat_ngram_size": 2, "max_length": 8}


@pytest.fixture
def tiny(build_tiny):
    return build_tiny("fuse")


def given(text):
    return Assignment("fuse", Topic.parse(text.split()[-1]), [Excerpt(part, "Notes") for part in text.split(" and ")])


def batch_of(tokenizer, summaries):
    return TomdsCollator(tokenizer)([tokenizer.encode_sentences(list(map(given, each)), each) for each in summaries])


def alone(tokenizer, text):
    return TomdsCollator(tokenizer)(encode_assignments(tokenizer, tokenizer.reader.parser, [given(text)]))


def single_rows(model, tokenizer, texts):
    """Each sentence's logits, and its labels without the `<s>` that is forced."""
    for text in texts:
        labels = torch.tensor([tokenizer.encode_summary(text)])
        yield model(**alone(tokenizer, text), labels=labels).logits[0], labels[0].index_fill(0, torch.tensor(0), -100)


def test_logits_line_up_with_the_labels(tiny):
    model, tokenizer = tiny
    batch = batch_of(tokenizer, SUMMARIES)
    logits = model(**batch).logits
    assert logits.shape[:2] == batch["labels"].shape
    for found, labels, texts in zip(logits, batch["labels"], SUMMARIES, strict=True):
        expected = torch.cat([each for each, _ in single_rows(model, tokenizer, texts)])
        assert_close(found[labels >= 0], expected, atol=1e-4, rtol=1e-4)


def test_the_loss_is_that_of_the_single_rows(tiny):
    model, tokenizer = tiny
    logits, labels = map(torch.cat, zip(*single_rows(model, tokenizer, sum(SUMMARIES, [])), strict=True))
    expected = torch.nn.functional.cross_entropy(logits, labels, label_smoothing=model.config.label_smoothing)
    assert_close(model(**batch_of(tokenizer, SUMMARIES)).loss, expected)
    parts = [model(**batch_of(tokenizer, [each]), num_items_in_batch=(labels >= 0).sum()).loss for each in SUMMARIES]
    assert_close(sum(parts), expected)


def test_a_summary_without_sentences_teaches_nothing(tiny):
    model, tokenizer = tiny
    assert_close(model(**batch_of(tokenizer, [[], *SUMMARIES, []])).loss, model(**batch_of(tokenizer, SUMMARIES)).loss)
    model(**batch_of(tokenizer, [[]])).loss.backward()
    assert not any(weight.grad.any() for weight in model.parameters())


@pytest.mark.parametrize("strategy", [{}, {"num_beams": 3}, {"num_beams": 3, "num_return_sequences": 2}], ids=str)
def test_each_summary_is_its_sentences_joined(tiny, strategy):
    model, tokenizer = tiny

    def texts(**inputs):
        return tokenizer.batch_decode(model.generate(**inputs, **strategy, **VARIED), skip_special_tokens=True)

    variants = [zip(*(texts(**alone(tokenizer, text)) for text in each), strict=True) for each in SUMMARIES]
    expected = [" ".join(sentences) for summary in variants for sentences in summary]
    assert len(set(expected)) == len(SUMMARIES) * strategy.get("num_return_sequences", 1)
    assert texts(**batch_of(tokenizer, SUMMARIES)) == expected


def test_an_output_object_holds_the_joined_sequences_and_a_streamer_is_refused(tiny, cases):
    model, tokenizer = tiny
    inputs = tokenizer.prepare([cases.A, cases.B], cases.T) | VARIED
    joined = model.generate(**inputs, return_dict_in_generate=True)
    assert len(joined.sequences) == 1 and torch.equal(joined["sequences"], model.generate(**inputs))
    with pytest.raises(TomdsError, match="cannot be streamed"):
        model.generate(**inputs, streamer=TextIteratorStreamer(tokenizer))
