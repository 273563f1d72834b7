"""The shapes of the two networks, which training and running share."""

from typing import NamedTuple

NOISE_FLOOR = 2.0  # grey levels, added to the spread by which an input is divided


class Layer(NamedTuple):
    """A convolution, then a ReLU unless it is the last."""

    kernel: int
    stride: int
    channels: int
    padded: bool = True

    @property
    def residual(self) -> bool:
        """Whether its input is added to its result."""
        return self.kernel == 3


class Design(NamedTuple):
    name: str
    side: int  # of its square grey input
    layers: tuple[Layer, ...]

    def array_names(self, index: int) -> tuple[str, str]:
        return f"{self.name}.{index}.filters", f"{self.name}.{index}.bias"

    def array_shapes(self) -> dict[str, tuple[int, ...]]:
        shapes: dict[str, tuple[int, ...]] = {}
        inputs = 1
        for index, layer in enumerate(self.layers):
            filters, bias = self.array_names(index)
            shapes[filters] = (layer.channels, layer.kernel, layer.kernel, inputs)
            shapes[bias] = (layer.channels,)
            inputs = layer.channels
        return shapes


# Sees the whole picture, squeezed to a square, and gives a grid of cells.
SEARCH = Design(
    "search",
    96,
    (
        *(Layer(4, 2, 16), Layer(4, 2, 32), Layer(3, 1, 32), Layer(4, 2, 48)),
        *[Layer(3, 1, 48)] * 5,
        Layer(1, 1, 7),
    ),
)
SCORE = 0  # logit, among the cells, of holding the pupil's centre
OFFSET = slice(1, 3)  # from the cell's middle, in cells
REACH = 3  # log of half the side of the crop to measure, over the root of the picture's area
STATE = slice(4, 7)  # logits of each EyeState, once averaged over the cells

# Sees a square crop and gives one cell. Lengths are in halves of the crop's side.
MEASURE = Design(
    "measure",
    64,
    (
        *(Layer(4, 2, 16), Layer(4, 2, 32), Layer(3, 1, 32), Layer(3, 1, 32)),
        *(Layer(4, 2, 48), Layer(3, 1, 48), Layer(3, 1, 48), Layer(4, 2, 64), Layer(3, 1, 64)),
        *(Layer(4, 1, 96, padded=False), Layer(1, 1, 7)),
    ),
)
CENTRE = slice(0, 2)
RADIUS = 2  # log of the geometric mean of the half axes
STRETCH = slice(3, 5)  # log(major / minor) times the cosine and sine of twice the angle
ZOOM = 5  # log of the factor by which the crop should grow
CONFIDENCE = 6  # logit that a pupil is visible and the centre is right
