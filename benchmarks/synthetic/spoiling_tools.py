"""What a way of spoiling a picture is, and the tools that draw one."""

from collections.abc import Callable, Iterable
from functools import cache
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


def curve(pixels: Pixels, gain: float | Colour, gamma: float = 1, veil: float = 0) -> Pixels:
    levels = 255 * np.linspace(0, 1, 256)[:, None] ** gamma * np.broadcast_to(gain, 3) + veil
    return cv2.LUT(pixels, levels.clip(0, 255).round().astype(np.uint8)[None])


def toned(gain: float | Colour, gamma: float = 1, veil: float = 0) -> Spoil:
    return lambda pixels, _: curve(pixels, gain, gamma, veil)


def lit(gain: Callable[[Floats, Floats, float], Floats]) -> Spoil:
    """Light that varies over the picture, as a function of x, y from the eyes and of time."""

    def spoil(pixels: Pixels, scene: Scene) -> Pixels:
        height, width = pixels.shape[:2]
        x, y = scene.eyes.mean(axis=0)
        across, down = np.meshgrid(np.arange(4, width, 8) - x, np.arange(4, height, 8) - y)
        coarse = (100 * gain(across / scene.span, down / scene.span, scene.t)).astype(np.uint8)
        percent = cv2.cvtColor(cv2.resize(coarse, (width, height)), cv2.COLOR_GRAY2BGR)
        return cv2.multiply(pixels, percent, scale=0.01)

    return spoil


def inside(distance: Floats, softness: float = 0.03) -> Floats:
    """1 where the distance to an edge is negative, and 0 beyond it."""
    return np.clip(0.5 - distance / softness, 0, 1)


def oval(x: Floats, y: Floats, wide: float, high: float) -> Floats:
    """Roughly the distance to the edge of an ellipse with those radii."""
    return (np.hypot(x / wide, y / high) - 1) * min(wide, high)


def paint(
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


def on_each_eye(shape: Shape, colour: Colour) -> Spoil:
    return lambda pixels, scene: paint(pixels, scene.eyes, scene.span, shape, colour)


def across_eyes(shape: Shape, colour: Colour) -> Spoil:
    return lambda pixels, scene: paint(pixels, [scene.eyes.mean(0)], scene.span, shape, colour)


def both(first: Spoil, second: Spoil) -> Spoil:
    return lambda pixels, scene: second(first(pixels, scene), scene)


@cache
def _grain(height: int, width: int, deviation: float) -> np.ndarray:
    values = np.random.default_rng(0).normal(0, deviation, (height + 64, width + 64, 3))
    return values.round().astype(np.int16)


def noise(deviation: float) -> Spoil:
    def spoil(pixels: Pixels, scene: Scene) -> Pixels:
        (height, width), (top, left) = pixels.shape[:2], scene.random.integers(64, size=2)
        grain = _grain(height, width, deviation)[top : top + height, left : left + width]
        return cv2.add(pixels, grain, dtype=cv2.CV_8U)

    return spoil


def lens(x: Floats, y: Floats) -> Floats:
    return inside(oval(x, y, 0.45, 0.32))
