"""The eye network's layers, and what its outputs mean. Training and running share them."""

from gaze_dynamics.vision.litert.design import Design, Layer, dense

EYE = Design(
    "eye",
    32,
    40,
    (
        *(Layer(4, 2, 16), Layer(4, 2, 32), Layer(3, 1, 32), Layer(4, 2, 48), Layer(3, 1, 48)),
        *(dense(96), Layer(1, 1, 9)),
    ),
)
STATE = slice(0, 3)  # logits of each `EyeState`; unknown is an eye that is hidden
GAP = 3  # between the lids, over the eye's width
# The gaze in the view is the offset plus the share times the head's angles. A view says little
# about the head, and the less it shows of the iris, the more the network leans on the head.
GAZE_OFFSET = slice(4, 6)
HEAD_SHARE = slice(6, 8)
GAZE_ERROR = 8  # log of the mean error of each angle, in radians
