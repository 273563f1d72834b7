"""Describes a chain of convolutions. Training, the model file and inference all use it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Layer(NamedTuple):
    """A convolution, then a ReLU unless it is the last."""

    kernel: int  # 0 covers the whole input, without padding
    stride: int
    channels: int

    @property
    def residual(self) -> bool:
        """Whether its input is added to its result."""
        return self.kernel == 3


def dense(channels: int) -> Layer:
    """Return a fully connected layer, which is a convolution over the whole of its input."""
    return Layer(0, 1, channels)


class Design(NamedTuple):
    name: str
    rows: int  # of its grey input
    columns: int
    layers: tuple[Layer, ...]

    def shapes(self) -> list[tuple[int, int, int]]:
        """Rows, columns and channels of the input, and of each layer's result."""
        shapes = [(self.rows, self.columns, 1)]
        for kernel, stride, channels in self.layers:
            rows, columns, _ = shapes[-1] if kernel else (1, 1, 0)
            shapes.append((rows // stride, columns // stride, channels))
        return shapes

    def filter_shapes(self) -> Iterator[tuple[int, int, int, int]]:
        """Each layer's output channels, rows, columns and input channels."""
        for layer, (rows, columns, inputs) in zip(self.layers, self.shapes(), strict=False):
            yield layer.channels, layer.kernel or rows, layer.kernel or columns, inputs

    def array_names(self, index: int) -> tuple[str, str]:
        return f"{self.name}.{index}.filters", f"{self.name}.{index}.bias"

    def check(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Raises `KeyError` or `ValueError` unless these are weights for this design."""
        for index, filters in enumerate(self.filter_shapes()):
            for name, shape in zip(self.array_names(index), (filters, filters[:1]), strict=True):
                if arrays[name].shape != shape or not np.isfinite(arrays[name]).all():
                    raise ValueError(f"{name} must be finite and of shape {shape}")
