import sys

import psutil
import pytest
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from torch import nn

from tomds.runtime.acceleration import Accelerated
from tomds.runtime.int8_products import ConvolutionProduct, MatrixProduct, fastest_product
from tomds.runtime.quantization import Int8Linear, int8_is_fast, quantize
from tomds.runtime.text_model import TextModel

pytestmark = pytest.mark.skipif(not int8_is_fast(), reason="needs an x86 CPU with AVX2")


def test_int8_stays_close_to_float_and_treats_each_row_alone():
    torch.manual_seed(0)
    linear, rows = nn.Linear(300, 260), torch.randn(2, 7, 300) * torch.logspace(-2, 2, 7)[:, None] + 1
    quantized, expected = Int8Linear(linear.weight, linear.bias), linear(rows).detach()
    assert ((quantized(rows) - expected).norm(dim=-1) / expected.norm(dim=-1)).max() < 0.02
    assert torch.equal(quantized(rows)[1, 3], quantized(rows[1, 3]))


@pytest.mark.parametrize("edited", [False, True])
def test_quantizing_leaves_weights_from_a_mapped_file_as_they_were(tmp_path, edited):
    model = nn.Sequential(nn.Linear(256, 256))
    save_file(model.state_dict(), tmp_path / "model.safetensors")
    model.load_state_dict(load_file(tmp_path / "model.safetensors"), assign=True)
    weight = model[0].weight
    if edited:
        weight.data += 1
    before = weight.detach().clone()
    quantize(model)
    assert isinstance(model[0], Int8Linear) and torch.equal(weight, before)


@pytest.mark.parametrize("product", [MatrixProduct, ConvolutionProduct])
@pytest.mark.parametrize("count", [1, 5, 70])
def test_either_product_gives_the_exact_numbers(product, count):
    torch.manual_seed(0)
    weight, scales = torch.randint(-63, 64, (260, 300), dtype=torch.int8), torch.rand(260)
    rows = torch.randint(0, 256, (count, 300), dtype=torch.uint8)
    assert torch.equal(product(weight, scales)(rows), (rows.int() @ weight.int().T).float() * scales)


def test_the_largest_products_do_not_overflow():
    row = torch.ones(1, 512).index_fill(1, torch.tensor(0), 0)
    assert Int8Linear(torch.ones(256, 512), None)(row)[0].tolist() == pytest.approx([511] * 256, rel=1e-4)


@pytest.fixture
def break_operators(monkeypatch):
    def change(replacement, *names):
        for name in names:
            monkeypatch.setattr(torch.ops.onednn, name, replacement)
        fastest_product.cache_clear()

    yield change
    fastest_product.cache_clear()


def refuses(*arguments):
    raise RuntimeError("expected at most 11 arguments")


def computes_something_else(rows, *arguments):
    return torch.zeros(1, 1, 1, 1)


@pytest.mark.parametrize("replacement", [refuses, computes_something_else])
def test_when_torch_changes_its_operators_the_other_product_or_float32_is_used(break_operators, replacement, caplog):
    model = nn.Sequential(nn.Linear(256, 256))
    model.config, rows = None, torch.randn(3, 256)
    break_operators(replacement, "qlinear_pointwise")
    assert isinstance(Accelerated("auto")(model)[0].product, ConvolutionProduct)
    break_operators(replacement, "qconv_pointwise")
    assert torch.equal(Accelerated("auto")(model)(rows), model(rows))
    assert "float32 is used" in caplog.text


@pytest.mark.parametrize(("precision", "quantized"), [("auto", True), ("float32", False)])
def test_precision_reaches_a_small_encoder(tmp_path, precision, quantized):
    sizes = {"vocab_size": 8, "hidden_size": 256, "num_hidden_layers": 1, "num_attention_heads": 2}
    TextModel({**sizes, "intermediate_size": 256}, Tokenizer(WordLevel()).to_str()).save(tmp_path / "file")
    assert (
        any(isinstance(part, Int8Linear) for part in TextModel.load(tmp_path / "file", precision).modules())
        == quantized
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked to drop pages")
def test_a_mapped_weight_leaves_memory_once_it_is_quantized(tmp_path):
    model, file = nn.Sequential(nn.Linear(1024, 4096)), tmp_path / "model.safetensors"
    save_file(model.state_dict(), file)
    model.load_state_dict(load_file(file), assign=True)
    weight = model[0].weight

    def resident():
        return sum(part.rss for part in psutil.Process().memory_maps() if part.path == str(file))

    weight.sum()
    assert resident() >= weight.nbytes
    quantize(model)
    assert resident() < weight.nbytes / 4
