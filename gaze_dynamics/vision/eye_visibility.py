"""Whether the pixels show an eye. The landmark network places one whatever covers it.

Every test is a ratio within the face, so that exposure and skin tone cancel out.
"""

from math import hypot

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.eye_patches import COLUMNS, ROWS, brightness
from gaze_dynamics.vision.eye_shape import CORNERS, IRISES

# Per eye, the person's right first: skin that a lens would cover, and skin that it would not.
_UNDER_EYE = np.array(((229, 230, 231, 118, 119, 120), (449, 450, 451, 347, 348, 349)))
_CHEEK = np.array(((205, 206, 207, 187, 203, 216), (425, 426, 427, 411, 423, 436)))
_LID_PAIRS = np.array(
    (
        ((161, 163), (160, 144), (159, 145), (158, 153), (157, 154)),
        ((388, 390), (387, 373), (386, 374), (385, 380), (384, 381)),
    )
)

# Each test scores 0.5 at its threshold.
_UNDER_EYE_TO_CHEEK = 0.52  # sunglasses reflect, but they still shade the skin behind them
_EYE_TO_CHEEK = 0.25  # the brightest of lids and white, for narrow opaque lenses
_BAND_TO_SKIN = 0.07  # a bare patch has no dark band
_BAND_TO_NOISE = 1.7
_HIDDEN_WIDTH = 0.5  # an eye this much narrower than the other is going behind the nose


@compiled
def eye_visibilities(image: Pixels, landmarks: Floats, patches: Floats) -> tuple[float, float]:
    """From 0 to 1, for the person's right eye and the left. A shut eye is visible."""
    right, left = _seen_width(landmarks, 0), _seen_width(landmarks, 1)
    return (
        min(_visibility(image, landmarks, patches[0], 0), _score(right / left, _HIDDEN_WIDTH)),
        min(_visibility(image, landmarks, patches[1], 1), _score(left / right, _HIDDEN_WIDTH)),
    )


@compiled
def iris_and_white(image: Pixels, landmarks: Floats, eye: int) -> tuple[float, float]:
    """The brightness of the iris, and the highest midway between the lids, against the skin's."""
    white = 0.0
    for k in range(_LID_PAIRS.shape[1]):
        a, b = landmarks[_LID_PAIRS[eye, k, 0]], landmarks[_LID_PAIRS[eye, k, 1]]
        white = max(white, brightness(image, (a[0] + b[0]) / 2, (a[1] + b[1]) / 2))
    centre, skin = landmarks[IRISES[eye]], _skin(image, landmarks, _UNDER_EYE[eye])
    return brightness(image, centre[0], centre[1]) / skin, white / skin


@compiled
def _visibility(image: Pixels, landmarks: Floats, patch: Floats, eye: int) -> float:
    under, cheek = _skin(image, landmarks, _UNDER_EYE[eye]), _skin(image, landmarks, _CHEEK[eye])
    band, skin, brightest = _dark_band(patch)
    return min(
        _score(under / cheek, _UNDER_EYE_TO_CHEEK),
        _score(brightest / cheek, _EYE_TO_CHEEK),
        _score(band / skin, _BAND_TO_SKIN),
        _score(band / _noise(patch), _BAND_TO_NOISE),
    )


@compiled
def _score(ratio: float, threshold: float) -> float:
    """0 below half the threshold and for NaN; 1 from one and a half times it."""
    score = ratio / threshold - 0.5
    return min(score, 1.0) if score > 0 else 0.0


@compiled
def _seen_width(landmarks: Floats, eye: int) -> float:
    a, b = landmarks[CORNERS[eye][0]], landmarks[CORNERS[eye][1]]
    return float(hypot(b[0] - a[0], b[1] - a[1]))


@compiled
def _skin(image: Pixels, landmarks: Floats, indices: Floats) -> float:
    total = 0.0
    for index in indices:
        total += brightness(image, landmarks[index, 0], landmarks[index, 1])
    return total / len(indices)


@compiled
def _dark_band(patch: Floats) -> tuple[float, float, float]:
    """The depth of the band that lashes or an iris make, the skin's level, and the eye's highest.

    In each of four strips the band is the deepest dip below brighter rows on both sides, so a
    shadow's edge or a slope of light counts for nothing.
    """
    band = skin = brightest = 0.0
    means, above = np.zeros(ROWS - 1), np.zeros(ROWS - 1)
    for first in range(4, COLUMNS - 4, 4):
        highest = 0.0
        for row in range(ROWS - 1):
            total = 0.0
            for column in range(first, first + 4):
                total += patch[row, column] + patch[row + 1, column]
            means[row], above[row] = total / 8, highest
            highest = max(highest, means[row])
        below = deepest = 0.0
        for row in range(ROWS - 2, 2, -1):
            if row < ROWS - 3:
                deepest = max(deepest, min(above[row], below) - means[row])
            if abs(row + 1 - ROWS // 2) <= 2:
                brightest = max(brightest, means[row])
            below = max(below, means[row])
        band += deepest / 4
        skin += highest / 4
    return band, skin, brightest


@compiled
def _noise(patch: Floats) -> float:
    """The mean mixed difference, in which level and upright edges cancel, plus rounding."""
    total = 0.0
    for row in range(ROWS - 2):
        for column in range(COLUMNS - 2):
            upper = patch[row, column] - patch[row, column + 2]
            total += abs(upper - patch[row + 2, column] + patch[row + 2, column + 2])
    return total / (2 * (ROWS - 2) * (COLUMNS - 2)) + 0.5
