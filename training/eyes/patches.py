"""A patch is an eye with its surroundings, from which many differently framed views are cut."""

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.eyes.network import EyeView

PATCH_ROWS, PATCH_COLUMNS = 72, 90
DETAIL = 1.5  # a patch's pixels for each of a view's

# Per eye, the person's right first: the upper lid and the lower, each from the outer corner.
_LIDS = np.array(
    (
        ((33, 246, 161, 160, 159, 158, 157, 173, 133), (33, 7, 163, 144, 145, 153, 154, 155, 133)),
        (
            (263, 466, 388, 387, 386, 385, 384, 398, 362),
            (263, 249, 390, 373, 374, 380, 381, 382, 362),
        ),
    )
)


def cut_patch(image: Pixels, view: EyeView) -> Pixels:
    return _finer(view).cut(image, PATCH_ROWS, PATCH_COLUMNS)


def lids_in_patch(landmarks: Floats, view: EyeView) -> Floats:
    """The mesh's upper and lower lid: 2 x 9 points in the patch's pixels."""
    to_patch = cv2.invertAffineTransform(_finer(view).to_image(PATCH_ROWS, PATCH_COLUMNS))
    points = landmarks[_LIDS[int(view.side < 0)], :2]
    return (points @ to_patch[:, :2].T + to_patch[:, 2]).astype(np.float32)


def _finer(view: EyeView) -> EyeView:
    return view._replace(step=view.step / DETAIL)
