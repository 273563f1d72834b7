"""Measures the lids and irises from landmarks, and computes the paper's eye descriptor (HoG)."""

from math import atan2, hypot, pi, sqrt
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels

# Per eye, the person's right first: the corners from the image's left, the middle of the upper
# lid, and the iris.
CORNERS = ((33, 133), (362, 263))
_UPPER_LIDS = ((160, 159, 158), (387, 386, 385))
_IRISES = (468, 473)
# Looking ahead, each iris lies this many eye widths outward of its corners' midpoint.
_IRIS_REST = (-0.04, 0.04)

ROWS, COLUMNS = 16, 24
_SPAN = 1.5  # a patch's width in eye widths; its height is one eye width
_ORIENTATIONS = 9


class EyeShape(NamedTuple):
    """Where the irises and lids lie between the eye corners. The nearer eye weighs more."""

    iris_offset: float  # toward the person's left, over half the width in the image
    lid_height: float  # of the upper lid above the corners, over half the true width


def eye_shape(landmarks: Floats, weights: tuple[float, float] = (1.0, 1.0)) -> EyeShape:
    """`weights` say how much to trust the right eye and the left."""
    return EyeShape(*_measure(landmarks, weights))


@compiled
def _measure(p: Floats, weights: tuple[float, float]) -> tuple[float, float]:
    offset = height = seen_widths = true_widths = 0.0
    for eye in range(2):
        a, b = p[CORNERS[eye][0]], p[CORNERS[eye][1]]
        dx, dy = b[0] - a[0], b[1] - a[1]
        x, y, seen = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, hypot(dx, dy)
        iris, weight = p[_IRISES[eye]], weights[eye]
        offset += weight * ((iris[0] - x) * dx + (iris[1] - y) * dy - _IRIS_REST[eye] * seen**2)
        for k in range(3):
            upper = p[_UPPER_LIDS[eye][k]]
            height += weight * ((upper[0] - x) * dy - (upper[1] - y) * dx) / 3
        seen_widths += weight * seen * seen
        true_widths += weight * seen * hypot(seen, b[2] - a[2])
    return 2 * offset / seen_widths, 2 * height / true_widths


@compiled
def eye_patches(image: Pixels, landmarks: Floats) -> Floats:
    """A grey patch per eye, level with its corners. NaN for an eye that is outside the image."""
    patches = np.empty((2, ROWS, COLUMNS), np.float32)
    for eye in range(2):
        a, b = landmarks[CORNERS[eye][0]], landmarks[CORNERS[eye][1]]
        dx, dy = b[0] - a[0], b[1] - a[1]
        x, y, seen = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, hypot(dx, dy)
        if not (0 <= x < image.shape[1] and 0 <= y < image.shape[0] and seen > 0):
            patches[eye] = np.nan
            continue
        stretch = hypot(seen, b[2] - a[2]) / seen  # a turned head narrows an eye but not its height
        for row in range(ROWS):
            down = stretch * ((row + 0.5) / ROWS - 0.5)
            for column in range(COLUMNS):
                along = _SPAN * ((column + 0.5) / COLUMNS - 0.5)
                patches[eye, row, column] = brightness(
                    image, x + along * dx - down * dy, y + along * dy + down * dx
                )
    return patches


@compiled
def gradient_histograms(patches: Floats) -> Floats:
    """HoG (Dalal and Triggs, 2005) with 2x2 cells per eye; each eye's part has unit length."""
    cells = np.zeros((2, 2, 2, _ORIENTATIONS), np.float32)
    for eye in range(2):
        patch, energy = patches[eye], 0.0
        for row in range(1, ROWS - 1):
            for column in range(1, COLUMNS - 1):
                dx = patch[row, column + 1] - patch[row, column - 1]
                dy = patch[row + 1, column] - patch[row - 1, column]
                strength = sqrt(dx * dx + dy * dy)
                if strength > 0:
                    position = (atan2(dy, dx) / pi + 1) * _ORIENTATIONS
                    low = int(position)
                    cell = cells[eye, 2 * row // ROWS, 2 * column // COLUMNS]
                    cell[low % _ORIENTATIONS] += strength * (1 + low - position)
                    cell[(low + 1) % _ORIENTATIONS] += strength * (position - low)
        block = cells[eye].reshape(-1)
        for value in block:
            energy += value * value
        for k in range(len(block)):
            block[k] /= sqrt(energy) + 1e-6
    return cells.reshape(-1)


@compiled
def brightness(image: Pixels, x: float, y: float) -> float:
    """Bilinear brightness, with the border repeated. Green stands for a colour image's."""
    right, bottom, channel = image.shape[1] - 1, image.shape[0] - 1, image.shape[2] // 2
    x, y = min(x, right) if x > 0 else 0.0, min(y, bottom) if y > 0 else 0.0
    x0, y0 = int(x), int(y)
    x1, y1, fx, fy = min(x0 + 1, right), min(y0 + 1, bottom), x - x0, y - y0
    upper = (1 - fx) * image[y0, x0, channel] + fx * image[y0, x1, channel]
    lower = (1 - fx) * image[y1, x0, channel] + fx * image[y1, x1, channel]
    return float(upper + fy * (lower - upper))
