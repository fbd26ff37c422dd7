"""A 3×3 convolution by Winograd's F(2×2, 3×3) (Lavin and Gray 2016): 16 products for four pixels, in place of 36.

Each tile of the output is Aᵀ[(G g Gᵀ) ⊙ (Bᵀ d B)]A, for a kernel g and a 4×4 tile d of the input. Summed over
channels, the products are 16 of matrices. Larger tiles would save more, but lose too many digits in bfloat16.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from zihand.numeric import Floats, Ints, compiled

A_T = np.array([[1, 1, 1, 0], [0, 1, -1, -1]])
B_T = np.array([[1, 0, -1, 0], [0, 1, 1, 0], [0, -1, 1, 0], [0, 1, 0, -1]])
G = np.array([[2, 0, 0], [1, 1, 1], [1, -1, 1], [0, 0, 2]]) / 2
WIDE = 128  # channels, below which the transforms cost more than they save


class Winograd(nn.Conv2d):
    """It pads by reflection. A GPU's library chooses its own method, so there it is the ordinary layer."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, 3, padding=1, padding_mode="reflect")

    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu or min(self.in_channels, self.out_channels) < WIDE or x.shape[2] % 2 or x.shape[3] % 2:
            return super().forward(x)
        assert self.bias is not None
        x = x.to(torch.get_autocast_dtype("cpu")) if torch.is_autocast_enabled("cpu") else x
        pixels = _Convolution.apply(x.permute(0, 2, 3, 1), self.weight.permute(0, 2, 3, 1))
        return pixels.add_(self.bias.to(pixels.dtype)).permute(0, 3, 1, 2)


class _Convolution(torch.autograd.Function):
    """Of pictures (count, y, x, inputs) by weights (outputs, 3, 3, inputs), in the pictures' precision."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor) -> Tensor:
        size, outputs = x.shape[:3], len(weight)
        tiles = _spread(B_T, x, _tile_rows(*size, 4), x.dtype)
        kernels = _spread(G, weight, np.arange(9 * outputs).reshape(-1, 3, 3), x.dtype)
        ctx.save_for_backward(tiles, kernels)
        return _gathered(A_T, tiles @ kernels.mT, _tile_rows(*size, 2), x.new_empty(*size, outputs))

    @staticmethod
    def backward(ctx: Any, slope: Tensor) -> tuple[Tensor, Tensor]:
        (tiles, kernels), (*size, outputs) = ctx.saved_tensors, slope.shape
        products = _spread(A_T.T, slope, _tile_rows(*size, 2), slope.dtype)
        of_x, of_weight = slope.new_zeros(*size, tiles.shape[2]), torch.empty(outputs, 3, 3, tiles.shape[2])
        return (
            _gathered(B_T.T, products @ kernels, _tile_rows(*size, 4), of_x, adding=True),
            _gathered(G.T, products.mT @ tiles, np.arange(9 * outputs).reshape(-1, 3, 3), of_weight),
        )


@lru_cache(8)
def _tile_rows(count: int, height: int, width: int, side: int) -> Ints:
    """The numbers of each tile's pixels, as (tiles, side, side). Tiles of 4 overlap, and are mirrored at the edges."""
    rim = side // 2 - 1
    pixels = np.arange(count * height * width).reshape(count, height, width)
    padded = np.pad(pixels, ((0, 0), (rim, rim), (rim, rim)), "reflect")
    tiles = np.lib.stride_tricks.sliding_window_view(padded, (side, side), (1, 2))[:, ::2, ::2]
    return tiles.reshape(-1, side, side).copy()


def _spread(matrix: Floats, source: Tensor, rows: Ints, precision: torch.dtype) -> Tensor:
    """M s Mᵀ for each square s of the source's rows, as (16, squares, channels)."""
    target = torch.empty(16, len(rows), source.shape[-1], dtype=precision)
    _transform(_padded(matrix), _rows(source), rows, _rows(target), _apart(len(rows)), False)
    return target


def _gathered(matrix: Floats, source: Tensor, rows: Ints, target: Tensor, adding: bool = False) -> Tensor:
    """The way back: from (16, squares, channels) to squares of the target's rows."""
    _transform(_padded(matrix), _rows(source), _apart(len(rows)), _rows(target), rows, adding)
    return target


def _apart(squares: int) -> Ints:
    return np.arange(16 * squares).reshape(16, -1).T.reshape(-1, 4, 4).copy()


def _padded(matrix: Floats) -> Floats:
    return np.hstack([matrix, np.zeros((len(matrix), 4 - matrix.shape[1]))]).astype(np.float32, "C")


def _rows(tensor: Tensor) -> NDArray[Any]:
    """NumPy has no bfloat16, so it is given the bits."""
    rows = tensor.detach().contiguous().flatten(0, -2)
    return (rows.view(torch.uint16) if rows.dtype == torch.bfloat16 else rows).numpy()


@compiled
def _transform(matrix: Floats, source: Floats, picks: Ints, target: Floats, places: Ints, adding: bool) -> None:
    """One pass over memory, where PyTorch would make three. The matrix has four columns, of which the last may be 0."""
    last, channels = picks.shape[1] - 1, source.shape[1]
    half = np.zeros((4, channels), np.float32)
    for square in range(len(picks)):
        for i in range(len(matrix)):
            p, q, r, s = matrix[i, 0], matrix[i, 1], matrix[i, 2], matrix[i, 3]
            for j in range(last + 1):
                a, b = picks[square, 0, j], picks[square, 1, j]
                c, d = picks[square, min(2, last), j], picks[square, min(3, last), j]
                for k in range(channels):
                    upper = p * _widened(source[a, k]) + q * _widened(source[b, k])
                    half[j, k] = upper + r * _widened(source[c, k]) + s * _widened(source[d, k])
            for j in range(len(matrix)):
                p, q, r, s, row = matrix[j, 0], matrix[j, 1], matrix[j, 2], matrix[j, 3], places[square, i, j]
                for k in range(channels):
                    total = p * half[0, k] + q * half[1, k] + r * half[2, k] + s * half[3, k]
                    target[row, k] = _narrowed(total + _widened(target[row, k]) if adding else total, target[row, k])


@compiled
def _widened(number: Any) -> np.float32:
    if isinstance(number, np.uint16):
        return np.uint32(np.uint32(number) << np.uint32(16)).view(np.float32)
    return number


@compiled
def _narrowed(number: Any, like: Any) -> Any:
    if isinstance(like, np.uint16):
        return np.uint16(np.uint32(np.float32(number).view(np.uint32) + np.uint32(0x8000)) >> np.uint32(16))
    return number
