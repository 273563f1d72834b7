"""The shapes of the two networks, which training and running share."""

from gaze_dynamics.vision.litert.design import Design, Layer, dense

NOISE_FLOOR = 2.0  # grey levels, added to the spread by which an input is divided

# Sees the whole picture, squeezed to a square, and gives a grid of cells.
SEARCH = Design(
    "search",
    96,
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
    64,
    (
        *(Layer(4, 2, 16), Layer(4, 2, 32), Layer(3, 1, 32), Layer(3, 1, 32)),
        *(Layer(4, 2, 48), Layer(3, 1, 48), Layer(3, 1, 48), Layer(4, 2, 64), Layer(3, 1, 64)),
        *(dense(96), Layer(1, 1, 7)),
    ),
)
CENTRE = slice(0, 2)
RADIUS = 2  # log of the geometric mean of the half axes
STRETCH = slice(3, 5)  # log(major / minor) times the cosine and sine of twice the angle
ZOOM = 5  # log of the factor by which the crop should grow
CONFIDENCE = 6  # logit that a pupil is visible and the centre is right
