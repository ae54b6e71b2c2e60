"""int8 matrix products for the CPU, swapped into a model in the place of its linear layers."""

import platform
from typing import cast

import torch
from torch import Tensor, nn

from tomds.runtime.int8_products import ProductKind, fastest_product
from tomds.runtime.mapped_files import MappedFiles

# Without VNNI a CPU adds pairs of products in 16 bits. Seven-bit weights cannot overflow there,
# so every CPU computes the same integers.
_WEIGHT_LIMIT = 63


def int8_is_fast() -> bool:
    return (
        platform.machine().lower() in ("x86_64", "amd64")
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        and fastest_product() is not None
    )


class Int8Linear(nn.Module):
    """A linear layer for inference, with one scale for each output channel and each input row.

    Each row's offset is added back here: given a zero point, oneDNN repacks the weights at every call.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self.out_features, self.in_features = weight.shape
        weight = weight.detach().float()
        self.scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp_(min=1e-12) / _WEIGHT_LIMIT
        levels = torch.empty(weight.shape, dtype=torch.int8)
        self.row_sums = torch.empty(self.out_features)
        for start in range(0, self.out_features, 256):  # in slices that stay in the CPU's cache
            rows = slice(start, start + 256)
            levels[rows] = rounded = (weight[rows] / self.scales[rows, None]).round_()
            self.row_sums[rows] = rounded.sum(1) * self.scales[rows]
        self.bias = torch.zeros(self.out_features) if bias is None else bias.detach().float().clone()
        self.product = cast(ProductKind, fastest_product())(levels, self.scales)

    def forward(self, hidden_states: Tensor) -> Tensor:
        rows = hidden_states.reshape(-1, self.in_features)
        low = rows.amin(1, keepdim=True)
        step = (rows.amax(1, keepdim=True) - low).div_(255).add_(1e-12)
        # By way of int16, since torch has no vector instructions for float to uint8.
        output = self.product((rows - low).div_(step).round_().to(torch.int16).to(torch.uint8))
        output.mul_(step).addcmul_(low, self.row_sums).add_(self.bias)
        return output.view(*hidden_states.shape[:-1], self.out_features)


def quantize(module: nn.Module, narrowest: int = 256) -> None:
    """Replace the linear layers in place. Narrow ones stay, since quantizing their input costs more than it saves."""
    files = MappedFiles()
    for name, child in list(module.named_modules()):
        if name and type(child) is nn.Linear and min(child.weight.shape) >= narrowest:
            module.set_submodule(name, Int8Linear(child.weight, child.bias))
            files.release(child.weight)
