"""oneDNN's two ways to multiply bytes. They give the same numbers, but each is slow on some CPUs."""

import logging
from collections.abc import Callable
from functools import cache
from timeit import repeat

import torch
from torch import Tensor

logger = logging.getLogger(__name__)

_GEOMETRY = ([1, 1], [0, 0], [1, 1], 1)  # stride, padding, dilation, groups
_FLOAT_OUTPUT: tuple[object, ...] = (1.0, 0, torch.float32, "none", [], "")
_FEW_ROWS, _MANY_ROWS, _PROBE_WIDTH = 4, 64, 1024

Product = Callable[[Tensor], Tensor]
"""Multiplies uint8 rows by the int8 weights that it was made from, and scales each output channel."""
ProductKind = Callable[[Tensor, Tensor], Product]


class MatrixProduct:
    """On plain AVX2 it repacks the weights at every call, which makes a decoding step several times slower."""

    def __init__(self, weight: Tensor, scales: Tensor) -> None:
        packed = torch.ops.onednn.qlinear_prepack(weight, [16, weight.shape[1]])
        self.weights = packed, scales, torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        return torch.ops.onednn.qlinear_pointwise(rows, 1.0, 0, *self.weights, None, *_FLOAT_OUTPUT)


class ConvolutionProduct:
    """A 1x1 convolution. With VNNI or AVX-512 it repacks the weights for many inputs, and is then 100 times slower."""

    def __init__(self, weight: Tensor, scales: Tensor) -> None:
        shape = [1, weight.shape[1], 1, 16]
        packed = torch.ops.onednn.qconv_prepack(weight[:, :, None, None], scales, 1.0, 0, *_GEOMETRY, shape)
        self.weights = packed, scales, torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        image = rows.view(1, 1, *rows.shape).permute(0, 3, 1, 2)
        product = torch.ops.onednn.qconv_pointwise(image, 1.0, 0, *self.weights, None, *_GEOMETRY, *_FLOAT_OUTPUT)
        return product.permute(0, 2, 3, 1).flatten(0, 2)


@cache
def fastest_product() -> ProductKind | None:
    """Timed, since torch does not say which instructions oneDNN is using. None if neither works."""
    working = [kind for kind in (MatrixProduct, ConvolutionProduct) if _works(kind)]
    if not working:
        logger.warning("int8 does not work with PyTorch %s; float32 is used, which is slower.", torch.__version__)
    if len(working) < 2:
        return next(iter(working), None)
    weight, scales = torch.ones(_PROBE_WIDTH, _PROBE_WIDTH, dtype=torch.int8), torch.ones(_PROBE_WIDTH)
    matrix, convolution = MatrixProduct(weight, scales), ConvolutionProduct(weight, scales)
    wins_on_few = _seconds(convolution, _FEW_ROWS) < _seconds(matrix, _FEW_ROWS)
    if wins_on_few and _seconds(convolution, _MANY_ROWS) < 2 * _seconds(matrix, _MANY_ROWS):
        return ConvolutionProduct
    return MatrixProduct


def _works(kind: ProductKind) -> bool:
    """The operators are private, so any release of PyTorch may drop them or change what they compute."""
    weight, scales = (torch.arange(48 * 64).view(48, 64) % 127 - 63).to(torch.int8), torch.linspace(0.5, 2, 48)
    rows = (torch.arange(_FEW_ROWS * 64).view(-1, 64) % 256).to(torch.uint8)
    try:
        return torch.allclose(kind(weight, scales)(rows), (rows.int() @ weight.int().T) * scales)
    except (AttributeError, RuntimeError, TypeError):
        return False


def _seconds(product: Product, rows: int) -> float:
    levels = torch.ones(rows, _PROBE_WIDTH, dtype=torch.uint8)
    return min(repeat(lambda: product(levels), number=1, repeat=4))
