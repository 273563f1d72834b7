"""Random numbers and textures for a batch of pictures, shaped to broadcast over their pixels."""

import math

import torch
from torch import Tensor
from torch.nn import functional


class Dice:
    def __init__(self, count: int) -> None:
        self.count = count

    def between(self, low: float | Tensor, high: float | Tensor) -> Tensor:
        return low + (high - low) * torch.rand(self.count, 1, 1)

    def scale(self, low: float, high: float) -> Tensor:
        """Uniform in the logarithm."""
        return self.between(math.log(low), math.log(high)).exp()

    def normal(self, spread: float | Tensor) -> Tensor:
        return spread * torch.randn(self.count, 1, 1)

    def chance(self, probability: float) -> Tensor:
        return self.between(0, 1) < probability

    def either(self, probability: float, first: float | Tensor, second: float | Tensor) -> Tensor:
        return torch.where(self.chance(probability), first, second)

    def texture(self, across: Tensor, down: Tensor) -> Tensor:
        """Smooth noise of about unit spread, whose blobs are one unit wide."""
        side = 64
        tile = torch.randn(self.count, 1, side, side)
        grid = torch.stack(torch.broadcast_tensors(across, down), -1) * (2 / side)
        grid = grid.expand(self.count, -1, -1, -1)
        return functional.grid_sample(tile, grid, "bicubic", "reflection", False)[:, 0]


def turned(x: Tensor, y: Tensor, angle: Tensor) -> tuple[Tensor, Tensor]:
    """Coordinates along and across the direction `angle`."""
    return x * angle.cos() + y * angle.sin(), y * angle.cos() - x * angle.sin()


def bump(distance: Tensor, width: float | Tensor) -> Tensor:
    return (-((distance / width) ** 2)).exp()


def step(distance: Tensor, width: float | Tensor) -> Tensor:
    return (distance / width).sigmoid()
