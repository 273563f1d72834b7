"""Synthetic pictures from a head-worn infrared eye camera, with a known pupil centre."""

import cv2
import numpy as np

_FINE = 4  # drawn this much larger, so that a centre may lie between pixels


def eye_image(x=0.0, y=0.0, *, opening=1.0, size=(384, 288), pupil=0.1, seed=0):
    """A grey eye whose pupil lies (x, y) pixels from the middle of the picture.

    `opening` 0 shuts it. `pupil` is its diameter over the short side. `seed` changes the noise.
    """
    width, height = size
    unit = min(size) * _FINE
    middle = (np.array(size) * _FINE - 1) / 2
    centre = middle + np.array([x, y]) * _FINE
    along = np.linspace(-1, 1, 41)

    def fixed(points):
        return np.rint(np.asarray(points) * 16).astype(np.int32)

    def lid(rise):
        return middle + unit * np.stack([0.46 * along, -rise * (1 - along**2)], axis=1)

    def disc(place, diameter, level):
        cv2.circle(ball, fixed(place), round(8 * unit * diameter), level, -1, shift=4)

    def stroke(points, level, thickness):
        cv2.polylines(picture, [fixed(points)], False, level, round(unit * thickness), shift=4)

    picture = np.full((height * _FINE, width * _FINE), 165, np.uint8)
    ball, seen = np.full_like(picture, 190), np.zeros_like(picture)
    disc(centre, 0.34, 105)
    disc(centre, pupil, 30)
    disc(middle + (centre - middle) / 2 + unit * np.array([0.03, 0.08]), 0.018, 255)
    upper, lower = lid(-0.12 + 0.34 * opening), lid(-0.12 - 0.06 * opening)
    stroke(lid(0.2 + 0.1 * opening)[4:-4], 140, 0.012)
    cv2.fillPoly(seen, [fixed(np.vstack([upper, lower[::-1]]))], 1, shift=4)
    cv2.copyTo(ball, seen, picture)
    stroke(lower, 140, 0.008)
    stroke(upper, 90, 0.018)
    for root, lean in zip(upper[3:-3], along[3:-3], strict=True):
        tip = root + 0.06 * unit * np.array([0.7 * lean, 1 - 2 * opening])
        stroke([root, tip], 80, 0.004)
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    smooth = cv2.GaussianBlur(small, (0, 0), min(size) / 288)
    smooth *= 1 - 0.2 * np.linspace(-1, 1, width) ** 2
    noise = np.random.default_rng(seed).normal(0, 2, smooth.shape)
    return np.clip(smooth + noise, 0, 255).astype(np.uint8)


def pupil_centre(x=0.0, y=0.0, size=(384, 288)):
    """Where `eye_image` puts the pupil."""
    return (size[0] - 1) / 2 + x, (size[1] - 1) / 2 + y
