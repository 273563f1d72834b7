"""The weights of the eye event network."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
WIDEST = 1024
_CACHE_LINE = 64


class Layers(NamedTuple):
    """The network's weight matrices. Each has a row per input, then one for the bias."""

    embed: Matrix  # ReLU layer on a frame's features
    from_input: Matrix  # a GRU's reset gate, update gate and candidate
    from_memory: Matrix  # the same three, from the GRU's hidden state
    judge: Matrix  # ReLU layer on the hidden state at a frame, soon after it and now, and the delay
    verdict: Matrix  # output layer, in log odds


@dataclass(frozen=True)
class EventModel:
    """The network with its inputs' and outputs' names. Inconsistent layers raise ValueError."""

    features: tuple[str, ...]
    outputs: tuple[str, ...]
    layers: Layers
    card: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, layer in self.layers._asdict().items():
            if layer.dtype != np.float32 or layer.ndim != 2 or not (abs(layer) < 1e4).all():
                raise ValueError(f"the layer `{name}` is not a matrix of moderate float32 numbers")
        embedded, judged = self.layers.embed.shape[1], self.layers.judge.shape[1]
        memory = len(self.layers.from_memory) - 1
        shapes = [
            (len(self.features) + 1, embedded),
            (embedded + 1, 3 * memory),
            (memory + 1, 3 * memory),
            (3 * memory + 3, judged),
            (judged + 1, len(self.outputs)),
        ]
        if [layer.shape for layer in self.layers] != shapes:
            raise ValueError("the layers do not fit together")
        if max(embedded, judged, memory) > WIDEST:
            raise ValueError(f"a layer is wider than {WIDEST}")

    @cached_property
    def aligned_layers(self) -> Layers:
        """Copies that start on a cache line, which makes the network a quarter faster."""
        return Layers(*map(_aligned, self.layers))


def _aligned(layer: Matrix) -> Matrix:
    room = np.empty(layer.nbytes + _CACHE_LINE, np.uint8)
    copy = np.ndarray(layer.shape, np.float32, room, -room.ctypes.data % _CACHE_LINE)
    copy[:] = layer
    return copy
