import pytest
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from tomds.runtime.int8_products import ConvolutionProduct, MatrixProduct
from tomds.runtime.quantization import Int8Linear, int8_is_fast, quantize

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
