"""Drafted greedy search against the stock one, which `return_dict_in_generate` brings back."""

import pytest
import torch

from tomds.network import generation
from tomds.network.drafts import CopyDrafter, drafted_greedy

VARIED = {"no_repeat_ngram_size": 2, "max_length": 40}


def stock(model, **inputs):
    return model.generate(**inputs, return_dict_in_generate=True).sequences


@pytest.fixture(params=[False, True], ids=["sinusoids", "learned-positions"])
def model(build_tiny, request):
    return build_tiny(learned_positions=request.param, max_position_embeddings=256)[0]


@pytest.fixture
def drafted(model, monkeypatch):
    """Generates with drafts from `sources`, since a random model never copies its input. Also counts the steps."""

    def generate(sources, **inputs):
        drafters, steps = iter(map(CopyDrafter, sources)), []
        monkeypatch.setattr(generation, "CopyDrafter", lambda source: next(drafters))
        with model.decoder.register_forward_hook(lambda *_: steps.append(1)):
            return model.generate(**inputs), len(steps)

    return generate


def spoiled(sequences):
    """Each row goes wrong at its own intervals, so that rows keep drafts of different lengths."""
    return [
        [3 if place % (7 + 4 * row) == 6 else token for place, token in enumerate(tokens)]
        for row, tokens in enumerate(sequences.tolist())
    ]


@pytest.mark.parametrize("rows", [1, 3])
def test_drafts_give_the_stock_tokens_in_fewer_steps(model, drafted, examples, collate, rows):
    inputs = collate(*examples[:rows], labels=False) | VARIED | {"forced_bos_token_id": 0, "forced_eos_token_id": 2}
    expected = stock(model, **inputs)
    found, steps = drafted(spoiled(expected), **inputs)
    assert torch.equal(found, expected)
    assert steps < expected.shape[1] / 2


@pytest.mark.parametrize("shortest", [{}, {"min_new_tokens": 9}, {"min_length": 9}], ids=str)
def test_rows_that_end_at_different_steps(model, drafted, examples, collate, shortest):
    inputs = collate(*examples, labels=False) | VARIED
    endless = stock(model, **inputs)
    inputs["eos_token_id"] = [int(endless[0, 4]), int(endless[2, 25])]
    expected = stock(model, **inputs, **shortest)
    lengths = (expected != model.config.pad_token_id).sum(1).tolist()
    assert min(lengths) > 9 if shortest else min(lengths) < min(max(lengths), 9)
    for sources in (spoiled(expected), endless.tolist(), inputs["input_ids"].tolist()):
        assert torch.equal(drafted(sources, **inputs, **shortest)[0], expected)


def test_a_prompt_is_continued(model, drafted, examples, collate):
    inputs = collate(*examples, labels=False) | VARIED | {"decoder_input_ids": torch.tensor([[2, 0, 50, 60]] * 3)}
    expected = stock(model, **inputs)
    assert torch.equal(drafted(spoiled(expected), **inputs)[0], expected)


def test_a_copy_of_the_source_takes_few_steps_and_a_finished_row_takes_no_more():
    source = list(range(3, 60))
    targets = torch.tensor([[0, *source[:20], 61, *source[35:], *[2] * 40], [0, *source, *[2] * 26]])
    steps, going = [], [targets]

    def step(tokens, positions, mask):
        steps.append(len(tokens))
        return torch.eye(64)[going[-1].gather(1, positions + 1)]

    def keep(rows):
        going.append(going[-1][rows])

    drafters = [CopyDrafter(source)] * 2
    *_, found = drafted_greedy(targets[:, :1], drafters, step, keep, lambda ids, s: s, lambda ids: ids[0, -1] == 2, 80)
    assert found == [row[: row.index(2) + 1] for row in targets.tolist()]
    assert len(steps) < len(source) / 4 and (steps[0], steps[-1]) == (2, 1)
