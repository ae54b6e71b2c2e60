import pytest
import torch
from transformers import DebertaV2Model

from tomds.runtime.deberta import DebertaTextModel
from tomds.summary.checker import Checker

SIZES = {"vocab_size": 50, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}


@pytest.mark.parametrize("lengths", [(7, 300, 20), (512,)])
def test_the_attention_gives_what_the_stock_model_does_at_any_length_in_any_order(lengths):
    torch.manual_seed(0)
    ours = DebertaTextModel.build_encoder({**SIZES, "initializer_range": 0.5}).eval()
    stock = DebertaV2Model(ours.config).eval()
    stock.load_state_dict(ours.state_dict())
    for length in lengths:
        ids, mask = torch.randint(1, 50, (2, length)), torch.arange(length) < torch.tensor([[length], [length - 3]])
        with torch.no_grad():
            got, expected = (model(ids, mask.long()).last_hidden_state[mask] for model in (ours, stock))
        torch.testing.assert_close(got, expected, atol=1e-3, rtol=0)


def test_a_loaded_model_computes_in_float32_and_can_be_saved_again(tiny_reader, tmp_path):
    pairs = [("The bridge opened.", "The bridge closed.")]
    checker = Checker.load(tiny_reader["checker_file"], "float32")
    checker.save(tmp_path / "again.safetensors")
    assert checker(pairs).dtype == torch.float32
    assert Checker.load(tmp_path / "again.safetensors", "float32").support(pairs) == checker.support(pairs)
