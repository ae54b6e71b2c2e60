import pytest
import torch
from torch import nn

from tomds.quantization import Int8Linear, int8_is_fast

pytestmark = pytest.mark.skipif(not int8_is_fast(), reason="needs an x86 CPU with AVX2")


def test_int8_stays_close_to_float_and_treats_each_row_alone():
    torch.manual_seed(0)
    linear, rows = nn.Linear(300, 260), torch.randn(2, 7, 300) * torch.logspace(-2, 2, 7)[:, None] + 1
    quantized, expected = Int8Linear(linear.weight, linear.bias), linear(rows).detach()
    assert ((quantized(rows) - expected).norm(dim=-1) / expected.norm(dim=-1)).max() < 0.02
    assert torch.equal(quantized(rows)[1, 3], quantized(rows[1, 3]))


def test_the_largest_products_do_not_overflow():
    row = torch.ones(1, 512).index_fill(1, torch.tensor(0), 0)
    assert Int8Linear(torch.ones(256, 512), None)(row)[0].tolist() == pytest.approx([511] * 256, rel=1e-4)
