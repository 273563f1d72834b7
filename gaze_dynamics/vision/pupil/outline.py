"""Fitting a nearly right ellipse to the edge of the pupil, which steadies it."""

from math import atan2, cos, hypot, pi, sin

import cv2
import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.pupil.sighting import Ellipse

_RAYS = 64
_TURNS = np.linspace(0, 2 * pi, _RAYS, endpoint=False)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS)])
# Small changes to a circle's radius, centre and shape move its outline by a sum of these.
_MODES = np.stack([np.ones(_RAYS), *_CIRCLE, np.cos(2 * _TURNS), np.sin(2 * _TURNS)], axis=1)
# Lengths from here on are in radii of the pupil.
_STEP = 0.05
_ALONG = 1 + _STEP * np.arange(-8, 9)
_POINTS = (_CIRCLE[:, :, None] * _ALONG).reshape(2, -1)
_EDGE_WIDTH = 0.22
_STRAY = 0.06  # an edge this far from the fit counts half
# The given ellipse weighs as much as this many rays, and decides what lids and glints hide.
_PRIOR = np.diag([0.5, 0.5, 0.5, 1.0, 1.0])
_FAINT = 8.0  # grey levels; an edge of this contrast counts half
_ROUNDS = 3


def fit_outline(grey: Pixels, pupil: Ellipse) -> Ellipse:
    """Rays count by degrees, never all or nothing, so that the result does not jump."""
    c, s = cos(pupil.angle), sin(pupil.angle)
    axes = np.array([[c, -s], [s, c]]) * (pupil.major / 2, pupil.minor / 2)
    centre = np.array([pupil.x, pupil.y], float)
    x, y = (axes @ _POINTS + centre[:, None]).reshape(2, _RAYS, -1)
    profiles = np.empty((_RAYS, len(_ALONG)))
    _sample(grey, x, y, profiles)
    cv2.GaussianBlur(profiles, (3, 3), 0, profiles)
    edges, trust = _edges(profiles)
    weights = trust
    for _ in range(_ROUNDS):
        weighted = _MODES.T * weights
        change = cv2.solve(weighted @ _MODES + _PRIOR, weighted @ edges[:, None])[1][:, 0]
        weights = trust / (1 + ((edges - _MODES @ change) / _STRAY) ** 4)
    grow, along, across, stretch, shear = change
    centre += axes @ (along, across)
    axes = axes @ ((1 + grow + stretch, shear), (shear, 1 + grow - stretch))
    (xx, xy), (_, yy) = (axes @ axes.T).tolist()
    mean, spread = (xx + yy) / 2, hypot((xx - yy) / 2, xy)
    major, minor = 2 * (mean + spread) ** 0.5, 2 * abs(mean - spread) ** 0.5
    return Ellipse(
        float(centre[0]), float(centre[1]), major, minor, atan2(2 * xy, xx - yy) / 2 % pi
    )


def _edges(profiles: Floats) -> tuple[Floats, Floats]:
    """How far outside the ellipse each ray's edge lies, and how much it looks like the pupil's."""
    places = (_ALONG[1:] + _ALONG[:-1]) / 2 - 1
    rises = np.maximum(profiles[:, 1:] - profiles[:, :-1], 0) ** 2
    rises *= np.exp(-((places / _EDGE_WIDTH) ** 2) / 2)
    edges = rises @ places / (rises.sum(axis=1) + 1e-9)
    inside, outside = profiles[:, 1], profiles[:, -2]
    # The darker inner ends are the pupil; lids and glints are mostly brighter.
    dark = np.sort(inside)[_RAYS // 8 : _RAYS // 2].mean()
    contrast = max(np.sort(outside)[_RAYS // 4 : 3 * _RAYS // 4].mean() - dark, 1.0)
    odd = ((inside - dark) / (0.3 * contrast)) ** 2 + (((outside - dark) / contrast - 1) / 0.5) ** 2
    return edges, np.exp(-odd) * contrast**2 / (contrast**2 + _FAINT**2)


@compiled
def _sample(grey: Pixels, x: Floats, y: Floats, levels: Floats) -> None:
    """Bilinear, without the rounding of places and levels that cv2.remap does."""
    height, width = grey.shape
    for ray in range(x.shape[0]):
        for step in range(x.shape[1]):
            across = min(max(x[ray, step], 0.0), width - 1.001)
            down = min(max(y[ray, step], 0.0), height - 1.001)
            column, row = int(across), int(down)
            across, down = across - column, down - row
            upper = grey[row, column] * (1 - across) + grey[row, column + 1] * across
            lower = grey[row + 1, column] * (1 - across) + grey[row + 1, column + 1] * across
            levels[ray, step] = upper * (1 - down) + lower * down
