"""Synthetic ways in which a car spoils a picture of its driver. They share no code with training.

Sizes are in eye distances, so that a way means the same in every clip.
"""

from math import pi, sin

import cv2
import numpy as np

from benchmarks.synthetic.spoiling_tools import (
    Scene,
    Spoil,
    Way,
    across_eyes,
    both,
    curve,
    inside,
    lens,
    lit,
    noise,
    on_each_eye,
    oval,
    paint,
    toned,
)
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels


def _red_only(pixels: Pixels, _: Scene) -> Pixels:
    return cv2.cvtColor(cv2.extractChannel(pixels, 2), cv2.COLOR_GRAY2BGR)


def _street_lamps(pixels: Pixels, scene: Scene) -> Pixels:
    return curve(pixels, 0.35 + 0.9 * sin(pi * scene.t / 1.3) ** 4)


def _hunting_exposure(pixels: Pixels, scene: Scene) -> Pixels:
    return curve(pixels, scene.random.uniform(0.6, 1.3))


def _defocus(pixels: Pixels, scene: Scene) -> Pixels:
    return cv2.GaussianBlur(pixels, (0, 0), 0.035 * scene.span)


def _vibration(pixels: Pixels, scene: Scene) -> Pixels:
    """The camera jumps up and down, and smears the picture as it moves."""
    shift = round(0.06 * scene.span * sin(2 * pi * 7 * scene.t))
    smear = 1 + round(0.12 * scene.span * scene.random.random())
    return cv2.blur(np.roll(pixels, shift, axis=0), (1, smear))


def _sharpened(pixels: Pixels, scene: Scene) -> Pixels:
    return cv2.addWeighted(pixels, 3, cv2.GaussianBlur(pixels, (0, 0), 0.025 * scene.span), -2, 0)


def _compressed(pixels: Pixels, _: Scene) -> Pixels:
    encoded = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, 12))[1]
    return cv2.imdecode(encoded, cv2.IMREAD_COLOR)


def _low_resolution(pixels: Pixels, scene: Scene) -> Pixels:
    """24 pixels between the eyes."""
    scale = 24 / scene.span
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.resize(small, pixels.shape[1::-1])


def _glints(pixels: Pixels, scene: Scene) -> Pixels:
    """A lamp's reflection of 3 pixels, which wanders over each eye."""
    spoiled = pixels.copy()
    drift = scene.span * np.array((0.1 * sin(0.9 * scene.t), 0.02 * sin(2.3 * scene.t)))
    for x, y in (scene.eyes + drift).round().astype(int).tolist():
        cv2.rectangle(spoiled, (x - 1, y - 1), (x + 1, y + 1), (255, 255, 255), cv2.FILLED)
    return spoiled


def _passing_reflections(pixels: Pixels, scene: Scene) -> Pixels:
    def streaks(x: Floats, y: Floats) -> Floats:
        return 0.45 * lens(x, y) * inside(np.sin(9 * x + 5 * y - 4 * scene.t) + 0.3, 0.6)

    return paint(pixels, scene.eyes, scene.span, streaks, (255, 240, 225))


def _dots(x: Floats, y: Floats) -> Floats:
    pitch = 0.11
    across, down = (x + 0.3 * y) % pitch - pitch / 2, (y - 0.2 * x) % pitch - pitch / 2
    return 0.7 * inside(np.hypot(across, down) - 0.018, 0.02)


def _hair(x: Floats, y: Floats) -> Floats:
    strands = inside(abs((x + 0.35 * y + 0.3 * y**2) % 0.17 - 0.085) - 0.008, 0.02)
    return 0.8 * strands * inside(oval(x, y + 0.2, 1.0, 0.55), 0.2)


def _skin(pixels: Pixels, scene: Scene) -> Floats:
    """The colour of the nose and cheeks."""
    x, y = (scene.eyes.mean(axis=0) + np.array((0, 0.45 * scene.span))).tolist()
    return cv2.getRectSubPix(pixels, (round(scene.span), 9), (x, y)).mean(axis=(0, 1))


def _hand(gap: float, eyes: slice = slice(None)) -> Spoil:
    """Level fingers. One of the shadows between them, `gap` wide, lies where the lids meet."""

    def spoil(pixels: Pixels, scene: Scene) -> Pixels:
        chosen, skin = scene.eyes[eyes], _skin(pixels, scene)
        centre, wide = [chosen.mean(axis=0)], 0.55 * len(chosen)

        def hand(x: Floats, y: Floats) -> Floats:
            return inside(np.hypot((x / wide) ** 2, (y / 0.52) ** 2) - 1, 0.15)

        def shadows(x: Floats, y: Floats) -> Floats:
            return hand(x, y) * inside(abs((y + 0.14) % 0.28 - 0.14) - gap / 2, 0.05)

        covered = paint(pixels, centre, scene.span, hand, skin)
        return paint(covered, centre, scene.span, shadows, 0.25 * skin)

    return spoil


def _spoke(x: Floats, y: Floats) -> Floats:
    return inside(abs(y - 0.08 * x**2 + 0.02) - 0.2)


def _mirrored_lenses(pixels: Pixels, scene: Scene) -> Pixels:
    """They show the sky, and the dark road ahead where an iris would be."""
    sky = paint(pixels, scene.eyes, scene.span, lens, (190, 165, 140))
    road = on_each_eye(lambda x, y: inside(oval(x, y, 0.14, 0.07), 0.06), (45, 40, 40))
    return road(sky, scene)


_SUN_THROUGH_TREES = lit(
    lambda x, y, t: 0.45 + 0.8 * inside(np.sin(3 * x - 11 * t) * np.sin(2 * y + x + 5 * t), 0.5)
)
_THICK_RIMS = on_each_eye(
    lambda x, y: inside(abs(oval(x, y - 0.12, 0.44, 0.28)) - 0.035), (22, 20, 20)
)
_WHITE_GLARE = on_each_eye(lambda x, y: inside(oval(x, y, 0.4, 0.27), 0.15), (255, 255, 255))

WAYS = {
    "dusk": Way(toned(0.35)),
    "overexposed": Way(toned(1.7)),
    "lifted_shadows": Way(toned(1, gamma=0.55)),
    "crushed_shadows": Way(toned(1, gamma=1.8)),
    "haze": Way(toned(0.45, veil=105)),
    "sodium_lamps": Way(toned((0.25, 0.7, 1.1))),
    "blue_dashboard": Way(toned((1.1, 0.6, 0.35))),
    "monochrome": Way(_red_only),
    "side_light": Way(lit(lambda x, y, t: 0.35 + 1.15 * inside(x, 0.8))),
    "visor_shadow": Way(lit(lambda x, y, t: 1.25 - 0.85 * inside(y - 0.3, 0.15))),
    "backlight": Way(lit(lambda x, y, t: 2.4 - 2.05 * inside(oval(x, y - 0.3, 1.5, 2), 0.7))),
    "sun_through_trees": Way(_SUN_THROUGH_TREES),
    "street_lamps": Way(_street_lamps),
    "hunting_exposure": Way(_hunting_exposure),
    "rolling_bands": Way(lit(lambda x, y, t: 0.85 + 0.3 * np.sin(8 * y + 17 * t))),
    "noise": Way(noise(14)),
    "dim_and_noisy": Way(both(toned(0.3), noise(5))),
    "defocus": Way(_defocus),
    "vibration": Way(_vibration),
    "sharpened": Way(_sharpened),
    "compressed": Way(_compressed),
    "low_resolution": Way(_low_resolution),
    "glints": Way(_glints),
    "passing_reflections": Way(_passing_reflections),
    "tinted_lenses": Way(on_each_eye(lambda x, y: 0.55 * lens(x, y), (10, 20, 30))),
    "thick_rims": Way(_THICK_RIMS),
    "projector_dots": Way(both(_red_only, across_eyes(_dots, (255, 255, 255)))),
    "hair": Way(across_eyes(_hair, (20, 24, 30))),
    "darkness": Way(both(toned(0.03), noise(4)), seen=False),
    "hand_on_one_eye": Way(_hand(0.02, slice(1)), covered=True),
    "hand": Way(_hand(0.02), seen=False, covered=True),
    "parted_fingers": Way(_hand(0.09), seen=False, covered=True),
    "wheel_spoke": Way(across_eyes(_spoke, (32, 30, 30)), seen=False, covered=True),
    "dark_lenses": Way(on_each_eye(lens, (16, 14, 14)), seen=False, covered=True),
    "mirrored_lenses": Way(_mirrored_lenses, seen=False, covered=True),
    "white_glare": Way(_WHITE_GLARE, seen=False, covered=True),
}
