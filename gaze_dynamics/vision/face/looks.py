"""A descriptor that tells faces apart: gradient directions, minus what all faces share."""

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.eyes.network import face_view, log_levels
from gaze_dynamics.vision.face.parameters import CommonFace

_ROWS, _COLUMNS, _DROP, _CELL = 88, 80, 18, 7  # in the view's own pixels
_DIRECTIONS = 8
# Glasses change only the upper half, and a mask only the lower.
HALVES = np.array(
    (
        (70, 105, 107, 336, 334, 300, 33, 133, 362, 263, 168, 6, 117, 346, 9, 197),
        (4, 2, 98, 327, 129, 358, 205, 425, 61, 291, 0, 17, 18, 202, 422, 199),
    )
)
_AROUND = np.array(((-1, -1), (1, -1), (-1, 1), (1, 1))) * _CELL / 2


def edges(pixels: Pixels, landmarks: Floats) -> Floats:
    """For each half, a unit vector of the gradients' directions in four cells at each landmark."""
    view = face_view(landmarks, _DROP)
    level = cv2.GaussianBlur(log_levels(view.cut(pixels, _ROWS, _COLUMNS)), (5, 5), 0.8)
    size, angle = cv2.cartToPolar(cv2.Sobel(level, -1, 1, 0), cv2.Sobel(level, -1, 0, 1))
    direction = (angle * (_DIRECTIONS / (2 * np.pi)) + 0.5).astype(int) % _DIRECTIONS
    votes = np.zeros((_ROWS, _COLUMNS, _DIRECTIONS), np.float32)
    np.put_along_axis(votes, direction[..., None], size[..., None], axis=2)
    middles = view.from_image(landmarks[HALVES, None, :2], _ROWS, _COLUMNS) + _AROUND
    x, y = np.moveaxis(middles.round().clip(0, (_COLUMNS - 1, _ROWS - 1)).astype(int), -1, 0)
    cells = np.asarray(cv2.blur(votes, (_CELL, _CELL)))[y, x].clip(0)
    totals = cells.sum(axis=-1, keepdims=True)
    shares = np.sqrt(cells / (totals + 0.2 * totals.mean(axis=(1, 2), keepdims=True) + 1e-9))
    return _unit((shares - shares.mean(axis=-1, keepdims=True)).reshape(len(HALVES), -1))


def own_part(halves: Floats, common: CommonFace) -> Floats:
    """Remove the mean face and its main variations, which come from pose and light."""
    off = (halves - common.mean)[:, None]
    return _unit((off - off @ common.variations.swapaxes(1, 2) @ common.variations)[:, 0])


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))
