"""More ways to spoil a picture of a driver, written without sight of the monitor or its training.

They are a test set: tune nothing on them. Sizes are in eye distances unless they say otherwise.
"""

from functools import cache
from math import pi, sin

import cv2
import numpy as np

from benchmarks.synthetic.spoiling_tools import (
    Scene,
    Way,
    across_eyes,
    both,
    curve,
    inside,
    lens,
    lit,
    on_each_eye,
    oval,
    paint,
)
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels

MACROBLOCK = 16  # pixels


def _shrunk(pixels: Pixels, factor: float) -> Pixels:
    return cv2.resize(pixels, None, fx=1 / factor, fy=1 / factor)


def _sized_like(picture: Pixels, other: Pixels) -> Pixels:
    return cv2.resize(picture, other.shape[1::-1])


def _softened(pixels: Pixels, radius: float) -> Pixels:
    """A cheap wide blur."""
    return _sized_like(cv2.GaussianBlur(_shrunk(pixels, 4), (0, 0), radius / 4), pixels)


def _shifted(pixels: Pixels, right: float, down: float) -> Pixels:
    return np.roll(pixels, (round(down), round(right)), axis=(0, 1))


def _around_eye(eye: Floats, span: float, pixels: Pixels) -> tuple[Pixels, Floats, Floats]:
    """A view of the picture behind a spectacle lens, with its x and y from the eye."""
    reach, size = span * np.array((0.5, 0.4)), pixels.shape[1::-1]
    (left, top), (right, bottom) = np.clip((eye - reach, eye + reach), 0, size).astype(int)
    x, y = np.meshgrid(np.arange(left, right) - eye[0], np.arange(top, bottom) - eye[1])
    return pixels[top:bottom, left:right], x / span, y / span


def _emergency_lights(pixels: Pixels, scene: Scene) -> Pixels:
    """Double flashes at night, blue and red in turn."""
    beat = int(12 * scene.t) % 10
    blue, red, unlit = (1.9, 0.6, 0.3), (0.3, 0.35, 1.7), (0.3, 0.28, 0.28)
    return curve(pixels, {0: blue, 2: blue, 5: red, 7: red}.get(beat, unlit))


def _overhead_sun(x: Floats, y: Floats, _: float) -> Floats:
    """A bright brow and cheeks, with the sockets in shadow."""
    return 1.35 - 0.8 * inside(oval(abs(x) - 0.48, y - 0.02, 0.42, 0.25), 0.2)


def _mirror_dazzle(x: Floats, y: Floats, t: float) -> Floats:
    """The mirror throws a follower's headlights on a dark face, as a swaying strip."""
    return 0.22 + 1.7 * inside(abs(y - 0.12 * x - 0.2 * sin(1.1 * t)) - 0.3, 0.12)


def _sunshade_pattern(pixels: Pixels, scene: Scene) -> Pixels:
    """The shadow of a coarse mesh, which creeps as the car turns."""

    def mesh(x: Floats, y: Floats) -> Floats:
        threads = np.maximum(np.sin(30 * (x + y) + 2 * scene.t), np.sin(30 * (x - y) - scene.t))
        return 0.5 * inside(0.6 - threads, 0.7) * inside(oval(x, y, 1.5, 0.7), 0.2)

    return across_eyes(mesh, (0, 0, 0))(curve(pixels, 1.2), scene)


def _lens_flare(pixels: Pixels, scene: Scene) -> Pixels:
    """A chain of coloured ghosts of the sun, which slides over the face."""
    ghosts = np.zeros_like(_shrunk(pixels, 8))
    chain = (-0.9, 0.55, (20, 70, 120)), (0.1, 0.35, (50, 110, 30)), (1.1, 0.7, (110, 35, 90))
    for place, radius, colour in chain:
        offset = (place + 0.6 * sin(0.7 * scene.t)) * np.array((1, 0.3))
        x, y = ((scene.eyes.mean(axis=0) + scene.span * offset) / 8).round().astype(int).tolist()
        cv2.circle(ghosts, (x, y), round(radius * scene.span / 8), colour, cv2.FILLED, cv2.LINE_AA)
    return cv2.add(pixels, _sized_like(ghosts, pixels))


def _infrared_leak(pixels: Pixels, _: Scene) -> Pixels:
    """A stuck infrared filter turns daylight pale and magenta."""
    mixing = np.array(((0.45, 0.2, 0.5, 22), (0.1, 0.4, 0.3, 8), (0.15, 0.25, 0.8, 30)))
    return cv2.transform(pixels, mixing)


def _local_tone_mapping(pixels: Pixels, _: Scene) -> Pixels:
    """A wide dynamic range mode, which brings out every crease."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    mapped = cv2.createCLAHE(5, (12, 12)).apply(_shrunk(grey, 2))
    change = cv2.subtract(mapped, _shrunk(grey, 2), dtype=cv2.CV_16S)
    lifted = cv2.cvtColor(cv2.convertScaleAbs(change, alpha=0.5, beta=128), cv2.COLOR_GRAY2BGR)
    return cv2.addWeighted(pixels, 1, _sized_like(lifted, pixels), 2, -256)


def _double_image(pixels: Pixels, scene: Scene) -> Pixels:
    """A tilted cover glass adds a second picture, a little lower."""
    ghost = _shifted(pixels, 0.04 * scene.span, 0.09 * scene.span)
    return cv2.addWeighted(pixels, 0.7, ghost, 0.3, 0)


def _colour_fringes(pixels: Pixels, scene: Scene) -> Pixels:
    (blue, green, red), reach = cv2.split(pixels), 0.03 * scene.span
    return cv2.merge((_shifted(blue, -reach, -reach), green, _shifted(red, reach, reach)))


def _rolling_shutter(pixels: Pixels, scene: Scene) -> Pixels:
    """The mount buzzes while the rows are read, so the picture wobbles like jelly."""
    rows = np.arange(len(pixels))
    phase = 4 * rows / scene.span + 2 * pi * 11.3 * scene.t
    sources = (rows + 0.07 * scene.span * np.cos(phase)).round().astype(int).clip(0, rows[-1])
    slips = (0.05 * scene.span * np.sin(phase)).round().astype(int)
    wobbled = pixels[sources]
    for slip in np.unique(slips):
        wobbled[slips == slip] = np.roll(wobbled[slips == slip], slip, axis=1)
    return wobbled


def _greasy_lens(pixels: Pixels, scene: Scene) -> Pixels:
    """A wiped thumbprint drags the highlights into slanting streaks."""
    length = 1 + round(scene.span / 4)
    highlights = curve(_shrunk(pixels, 8), 1.3, gamma=1.5)
    streaks = cv2.filter2D(highlights, -1, np.eye(length) / length)
    return cv2.addWeighted(pixels, 0.6, _sized_like(streaks, pixels), 0.65, 0)


@cache
def _sensor_flaws(height: int, width: int) -> np.ndarray:
    random = np.random.default_rng(1)
    flaws = np.tile(random.normal(0, 11, width), (height, 1))
    flaws[:, random.random(width) < 0.015] = -255
    flaws[random.random((height, width)) < 0.004] = 255
    return np.dstack([flaws.round().astype(np.int16)] * 3)


def _worn_sensor(pixels: Pixels, _: Scene) -> Pixels:
    """Uneven columns, dead columns and hot pixels, which never move."""
    return cv2.add(pixels, _sensor_flaws(*pixels.shape[:2]), dtype=cv2.CV_8U)


def _interlaced(pixels: Pixels, scene: Scene) -> Pixels:
    """An analogue camera whose two fields disagree in place and brightness."""
    combed, slip = pixels.copy(), scene.span * scene.random.uniform(0.03, 0.1)
    combed[1::2] = curve(_shifted(pixels[1::2], slip, 0), 0.8)
    return combed


def _waxy_denoising(pixels: Pixels, scene: Scene) -> Pixels:
    """Noise reduction that wipes out lashes and other thin lines."""
    return _sized_like(cv2.medianBlur(_shrunk(pixels, max(scene.span / 45, 2)), 3), pixels)


def _banded(pixels: Pixels, _: Scene) -> Pixels:
    """Three bits are left of each colour."""
    return (pixels & 0b11100000) | 0b00010000


def _corrupt_blocks(pixels: Pixels, scene: Scene) -> Pixels:
    """Some macroblocks near the face are copied from the wrong place, anew at each key frame."""
    random, broken = np.random.default_rng(int(2 * scene.t)), pixels.copy()
    count = round(1.6 * (scene.span / MACROBLOCK) ** 2)
    places = scene.eyes.mean(axis=0) + scene.span * random.uniform(-1.5, 1.5, (count, 2))
    last = np.array(pixels.shape[1::-1]) - MACROBLOCK
    targets = (MACROBLOCK * (places // MACROBLOCK)).clip(0, last).astype(int)
    sources = (targets + scene.span * random.uniform(-0.2, 0.2, (count, 2))).clip(0, last)
    for (x, y), (from_x, from_y) in zip(targets, sources.astype(int), strict=True):
        block = pixels[from_y : from_y + MACROBLOCK, from_x : from_x + MACROBLOCK]
        broken[y : y + MACROBLOCK, x : x + MACROBLOCK] = block
    return broken


@cache
def _dust_shadows(height: int, width: int, span: float) -> Pixels:
    random, clear = np.random.default_rng(2), np.full((height, width, 3), 255, np.uint8)
    for _ in range(round(9 * height * width / span**2)):
        centre = int(random.integers(width)), int(random.integers(height))
        radii = (span * random.uniform(0.015, 0.075, 2)).round().astype(int).tolist()
        shade = (int(random.integers(50, 180)),) * 3
        cv2.ellipse(clear, centre, radii, random.uniform(0, 180), 0, 360, shade, cv2.FILLED)
    return cv2.GaussianBlur(clear, (0, 0), 0.015 * span)


def _dusty_cover(pixels: Pixels, scene: Scene) -> Pixels:
    """Dark specks stay in place while the face moves behind them."""
    return cv2.multiply(pixels, _dust_shadows(*pixels.shape[:2], scene.span), scale=1 / 255)


def _strong_spectacles(pixels: Pixels, scene: Scene) -> Pixels:
    """Lenses for short sight, which make the eyes smaller."""
    spoiled = pixels.copy()
    for eye in scene.eyes:
        patch, x, y = _around_eye(eye, scene.span, spoiled)
        if patch.size:
            zoom = scene.span * (1 + 0.4 * lens(x, y))
            sources = np.float32(eye + np.dstack((zoom * x, zoom * y)))
            patch[:] = cv2.remap(pixels, sources, None, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    edges = on_each_eye(lambda x, y: 0.4 * inside(abs(oval(x, y, 0.45, 0.32)) - 0.01), (60, 60, 60))
    return edges(spoiled, scene)


def _screen_in_lenses(pixels: Pixels, scene: Scene) -> Pixels:
    """Each lens mirrors the lines of a scrolling screen, in the green of its coating."""

    def screen(x: Floats, y: Floats) -> Floats:
        outline = inside(np.maximum(abs(x - 0.1 + 0.2 * y) - 0.16, abs(y - 0.04) - 0.13))
        return outline * (0.16 + 0.14 * inside(np.sin(70 * y + 3 * scene.t), 1))

    return paint(curve(pixels, 0.7), scene.eyes, scene.span, screen, (170, 255, 130))


def _swinging_cable(pixels: Pixels, scene: Scene) -> Pixels:
    """A cable near the camera, which sweeps over one eye and then the other."""
    spoiled, (x, y) = pixels.copy(), scene.eyes.mean(axis=0)
    swing = 0.9 * scene.span * sin(2 * pi * 0.8 * scene.t)
    top = round(x), round(y - 6 * scene.span)
    bottom = round(x + 2 * swing), round(y + 6 * scene.span)
    cv2.line(spoiled, top, bottom, (28, 26, 26), round(0.13 * scene.span), cv2.LINE_AA)
    return spoiled


def _cap_brim(pixels: Pixels, scene: Scene) -> Pixels:
    """Pulled low, with rows of stitches."""

    def brim(x: Floats, y: Floats) -> Floats:
        return inside(oval(x, y + 0.25, 1.45, 0.55))

    def stitches(x: Floats, y: Floats) -> Floats:
        rows = inside(abs(oval(x, y + 0.25, 1.45, 0.55) % 0.12 - 0.06) - 0.006, 0.02)
        return 0.5 * brim(x, y) * rows

    cap = both(across_eyes(brim, (85, 48, 32)), across_eyes(stitches, (170, 160, 150)))
    return cap(pixels, scene)


def _steamed_lenses(pixels: Pixels, scene: Scene) -> Pixels:
    """Milky, with only the broad colours of the face behind them."""
    spoiled, milky = pixels.copy(), curve(_softened(pixels, 0.25 * scene.span), 0.7, veil=60)
    for eye in scene.eyes:
        patch, x, y = _around_eye(eye, scene.span, spoiled)
        steam = _around_eye(eye, scene.span, milky)[0].astype(float)
        patch[:] = (patch + lens(x, y)[..., None] * (steam - patch)).round()
    return spoiled


def _held_ticket(pixels: Pixels, scene: Scene) -> Pixels:
    """A printed slip between the camera and the eyes."""
    spoiled, span = pixels.copy(), scene.span

    def at(x: float, y: float) -> list[int]:
        point = scene.eyes.mean(axis=0) + span * np.array((x + 0.05 * sin(3 * scene.t), y))
        return point.round().astype(int).tolist()

    corners = np.array((at(-1.1, -0.65), at(1.15, -0.55), at(1.1, 0.5), at(-1.15, 0.4)))
    cv2.fillConvexPoly(spoiled, corners, (185, 200, 205), cv2.LINE_AA)
    font, ink, stroke = cv2.FONT_HERSHEY_SIMPLEX, (45, 40, 40), max(1, round(span / 45))
    for text, y in (("PARKING", -0.25), ("08:30  6.00", 0.1)):
        cv2.putText(spoiled, text, at(-0.85, y), font, span / 105, ink, stroke, cv2.LINE_AA)
    return spoiled


def _mud(x: Floats, y: Floats) -> Floats:
    """A ragged splash, too near the camera to be sharp."""
    ragged = 0.07 * np.sin(7 * x + 1) * np.sin(5 * y + 2) + 0.04 * np.sin(13 * x - 4 * y)
    return inside(oval(x, y, 1.3, 0.5) + ragged, 0.25)


def _lost_slices(pixels: Pixels, scene: Scene) -> Pixels:
    """The decoder fills the lost rows of blocks by dragging down the last good row."""
    reach = scene.eyes[:, 1].min() - 0.2 * scene.span, scene.eyes[:, 1].max() + 0.2 * scene.span
    top, bottom = (MACROBLOCK * (np.array(reach) // MACROBLOCK + (0, 1))).astype(int)
    top, bottom = np.clip((top, bottom), 0, len(pixels) - 1)
    smeared = pixels.copy()
    smeared[top:bottom] = pixels[top]
    return smeared


HELD_OUT: dict[str, Way] = {
    "emergency_lights": Way(_emergency_lights),
    "overhead_sun": Way(lit(_overhead_sun)),
    "mirror_dazzle": Way(lit(_mirror_dazzle)),
    "sunshade_pattern": Way(_sunshade_pattern),
    "lens_flare": Way(_lens_flare),
    "infrared_leak": Way(_infrared_leak),
    "local_tone_mapping": Way(_local_tone_mapping),
    "double_image": Way(_double_image),
    "colour_fringes": Way(_colour_fringes),
    "rolling_shutter": Way(_rolling_shutter),
    "greasy_lens": Way(_greasy_lens),
    "dusty_cover": Way(_dusty_cover),
    "worn_sensor": Way(_worn_sensor),
    "interlaced": Way(_interlaced),
    "waxy_denoising": Way(_waxy_denoising),
    "banded": Way(_banded),
    "corrupt_blocks": Way(_corrupt_blocks),
    "strong_spectacles": Way(_strong_spectacles),
    "screen_in_lenses": Way(_screen_in_lenses),
    "swinging_cable": Way(_swinging_cable),
    "cap_brim": Way(_cap_brim, seen=False, covered=True),
    "steamed_lenses": Way(_steamed_lenses, seen=False, covered=True),
    "held_ticket": Way(_held_ticket, seen=False, covered=True),
    "mud_splash": Way(across_eyes(_mud, (38, 58, 78)), seen=False, covered=True),
    "lost_slices": Way(_lost_slices, seen=False, covered=True),
}
