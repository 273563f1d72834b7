"""Synthetic ways in which a car spoils a picture of its driver. They share no code with training.

Sizes are in eye distances, so that a way means the same in every clip.
"""

from collections.abc import Callable, Iterable
from functools import cache
from math import pi, sin
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels


class Scene(NamedTuple):
    t: float  # seconds
    eyes: Floats  # a row of x and y for each eye, in pixels
    span: float  # the usual distance between them
    random: np.random.Generator


Spoil = Callable[[Pixels, Scene], Pixels]
Colour = tuple[float, float, float]  # blue, green, red
Shape = Callable[[Floats, Floats], Floats]  # its opacity at x and y, in eye distances


class Way(NamedTuple):
    """Both marks are model-labelled from pictures of the two closures, before any was scored."""

    spoil: Spoil
    seen: bool = True  # the picture still shows whether the eyes are shut
    covered: bool = False  # something opaque lies over an eye


def _curve(pixels: Pixels, gain: float | Colour, gamma: float = 1, veil: float = 0) -> Pixels:
    levels = 255 * np.linspace(0, 1, 256)[:, None] ** gamma * np.broadcast_to(gain, 3) + veil
    return cv2.LUT(pixels, levels.clip(0, 255).round().astype(np.uint8)[None])


def _toned(gain: float | Colour, gamma: float = 1, veil: float = 0) -> Spoil:
    return lambda pixels, _: _curve(pixels, gain, gamma, veil)


def _lit(gain: Callable[[Floats, Floats, float], Floats]) -> Spoil:
    """Light that varies over the picture, as a function of x, y from the eyes and of time."""

    def spoil(pixels: Pixels, scene: Scene) -> Pixels:
        height, width = pixels.shape[:2]
        x, y = scene.eyes.mean(axis=0)
        across, down = np.meshgrid(np.arange(4, width, 8) - x, np.arange(4, height, 8) - y)
        coarse = (100 * gain(across / scene.span, down / scene.span, scene.t)).astype(np.uint8)
        percent = cv2.cvtColor(cv2.resize(coarse, (width, height)), cv2.COLOR_GRAY2BGR)
        return cv2.multiply(pixels, percent, scale=0.01)

    return spoil


def _inside(distance: Floats, softness: float = 0.03) -> Floats:
    """1 where the distance to an edge is negative, and 0 beyond it."""
    return np.clip(0.5 - distance / softness, 0, 1)


def _oval(x: Floats, y: Floats, wide: float, high: float) -> Floats:
    """Roughly the distance to the edge of an ellipse with those radii."""
    return (np.hypot(x / wide, y / high) - 1) * min(wide, high)


def _paint(
    pixels: Pixels, centres: Iterable[Floats], span: float, shape: Shape, colour: Colour | Floats
) -> Pixels:
    painted, (height, width) = pixels.copy(), pixels.shape[:2]
    for x, y in centres:
        left, right = np.clip((x - 1.8 * span, x + 1.8 * span), 0, width).astype(int)
        top, bottom = np.clip((y - 0.8 * span, y + 0.8 * span), 0, height).astype(int)
        across, down = (np.arange(left, right) - x) / span, (np.arange(top, bottom) - y) / span
        opacity = shape(*np.meshgrid(np.float32(across), np.float32(down)))[..., None]
        patch = painted[top:bottom, left:right]
        patch[:] = (patch + opacity * (np.float32(colour) - patch)).round()
    return painted


def _on_each_eye(shape: Shape, colour: Colour) -> Spoil:
    return lambda pixels, scene: _paint(pixels, scene.eyes, scene.span, shape, colour)


def _across_eyes(shape: Shape, colour: Colour) -> Spoil:
    return lambda pixels, scene: _paint(pixels, [scene.eyes.mean(0)], scene.span, shape, colour)


def _both(first: Spoil, second: Spoil) -> Spoil:
    return lambda pixels, scene: second(first(pixels, scene), scene)


@cache
def _grain(height: int, width: int, deviation: float) -> np.ndarray:
    noise = np.random.default_rng(0).normal(0, deviation, (height + 64, width + 64, 3))
    return noise.round().astype(np.int16)


def _noise(deviation: float) -> Spoil:
    def spoil(pixels: Pixels, scene: Scene) -> Pixels:
        (height, width), (top, left) = pixels.shape[:2], scene.random.integers(64, size=2)
        grain = _grain(height, width, deviation)[top : top + height, left : left + width]
        return cv2.add(pixels, grain, dtype=cv2.CV_8U)

    return spoil


def _red_only(pixels: Pixels, _: Scene) -> Pixels:
    return cv2.cvtColor(cv2.extractChannel(pixels, 2), cv2.COLOR_GRAY2BGR)


def _street_lamps(pixels: Pixels, scene: Scene) -> Pixels:
    return _curve(pixels, 0.35 + 0.9 * sin(pi * scene.t / 1.3) ** 4)


def _hunting_exposure(pixels: Pixels, scene: Scene) -> Pixels:
    return _curve(pixels, scene.random.uniform(0.6, 1.3))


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


def _lens(x: Floats, y: Floats) -> Floats:
    return _inside(_oval(x, y, 0.45, 0.32))


def _passing_reflections(pixels: Pixels, scene: Scene) -> Pixels:
    def streaks(x: Floats, y: Floats) -> Floats:
        return 0.45 * _lens(x, y) * _inside(np.sin(9 * x + 5 * y - 4 * scene.t) + 0.3, 0.6)

    return _paint(pixels, scene.eyes, scene.span, streaks, (255, 240, 225))


def _dots(x: Floats, y: Floats) -> Floats:
    pitch = 0.11
    across, down = (x + 0.3 * y) % pitch - pitch / 2, (y - 0.2 * x) % pitch - pitch / 2
    return 0.7 * _inside(np.hypot(across, down) - 0.018, 0.02)


def _hair(x: Floats, y: Floats) -> Floats:
    strands = _inside(abs((x + 0.35 * y + 0.3 * y**2) % 0.17 - 0.085) - 0.008, 0.02)
    return 0.8 * strands * _inside(_oval(x, y + 0.2, 1.0, 0.55), 0.2)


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
            return _inside(np.hypot((x / wide) ** 2, (y / 0.52) ** 2) - 1, 0.15)

        def shadows(x: Floats, y: Floats) -> Floats:
            return hand(x, y) * _inside(abs((y + 0.14) % 0.28 - 0.14) - gap / 2, 0.05)

        covered = _paint(pixels, centre, scene.span, hand, skin)
        return _paint(covered, centre, scene.span, shadows, 0.25 * skin)

    return spoil


def _spoke(x: Floats, y: Floats) -> Floats:
    return _inside(abs(y - 0.08 * x**2 + 0.02) - 0.2)


def _mirrored_lenses(pixels: Pixels, scene: Scene) -> Pixels:
    """They show the sky, and the dark road ahead where an iris would be."""
    sky = _paint(pixels, scene.eyes, scene.span, _lens, (190, 165, 140))
    road = _on_each_eye(lambda x, y: _inside(_oval(x, y, 0.14, 0.07), 0.06), (45, 40, 40))
    return road(sky, scene)


_SUN_THROUGH_TREES = _lit(
    lambda x, y, t: 0.45 + 0.8 * _inside(np.sin(3 * x - 11 * t) * np.sin(2 * y + x + 5 * t), 0.5)
)
_THICK_RIMS = _on_each_eye(
    lambda x, y: _inside(abs(_oval(x, y - 0.12, 0.44, 0.28)) - 0.035), (22, 20, 20)
)
_WHITE_GLARE = _on_each_eye(lambda x, y: _inside(_oval(x, y, 0.4, 0.27), 0.15), (255, 255, 255))

WAYS = {
    "dusk": Way(_toned(0.35)),
    "overexposed": Way(_toned(1.7)),
    "lifted_shadows": Way(_toned(1, gamma=0.55)),
    "crushed_shadows": Way(_toned(1, gamma=1.8)),
    "haze": Way(_toned(0.45, veil=105)),
    "sodium_lamps": Way(_toned((0.25, 0.7, 1.1))),
    "blue_dashboard": Way(_toned((1.1, 0.6, 0.35))),
    "monochrome": Way(_red_only),
    "side_light": Way(_lit(lambda x, y, t: 0.35 + 1.15 * _inside(x, 0.8))),
    "visor_shadow": Way(_lit(lambda x, y, t: 1.25 - 0.85 * _inside(y - 0.3, 0.15))),
    "backlight": Way(_lit(lambda x, y, t: 2.4 - 2.05 * _inside(_oval(x, y - 0.3, 1.5, 2), 0.7))),
    "sun_through_trees": Way(_SUN_THROUGH_TREES),
    "street_lamps": Way(_street_lamps),
    "hunting_exposure": Way(_hunting_exposure),
    "rolling_bands": Way(_lit(lambda x, y, t: 0.85 + 0.3 * np.sin(8 * y + 17 * t))),
    "noise": Way(_noise(14)),
    "dim_and_noisy": Way(_both(_toned(0.3), _noise(5))),
    "defocus": Way(_defocus),
    "vibration": Way(_vibration),
    "sharpened": Way(_sharpened),
    "compressed": Way(_compressed),
    "low_resolution": Way(_low_resolution),
    "glints": Way(_glints),
    "passing_reflections": Way(_passing_reflections),
    "tinted_lenses": Way(_on_each_eye(lambda x, y: 0.55 * _lens(x, y), (10, 20, 30))),
    "thick_rims": Way(_THICK_RIMS),
    "projector_dots": Way(_both(_red_only, _across_eyes(_dots, (255, 255, 255)))),
    "hair": Way(_across_eyes(_hair, (20, 24, 30))),
    "darkness": Way(_both(_toned(0.03), _noise(4)), seen=False),
    "hand_on_one_eye": Way(_hand(0.02, slice(1)), covered=True),
    "hand": Way(_hand(0.02), seen=False, covered=True),
    "parted_fingers": Way(_hand(0.09), seen=False, covered=True),
    "wheel_spoke": Way(_across_eyes(_spoke, (32, 30, 30)), seen=False, covered=True),
    "dark_lenses": Way(_on_each_eye(_lens, (16, 14, 14)), seen=False, covered=True),
    "mirrored_lenses": Way(_mirrored_lenses, seen=False, covered=True),
    "white_glare": Way(_WHITE_GLARE, seen=False, covered=True),
}
