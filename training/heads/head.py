"""One person from a seed: the shape, the colours and the eyes. Lengths are in centimetres."""

from dataclasses import dataclass
from math import radians
from typing import NamedTuple

import numpy as np

from training.heads.kit import SKIN, Kit

Colour = tuple[float, float, float]  # linear blue, green and red

FIRST_TRAINING_SEED = 1000  # heads below it are kept for benchmarks
LID_LINE = 3.33  # the height of the neutral mesh's eye corners
_EYEBALL = np.array((8.27, 3.17, 3.54))  # the left eye's centre in the neutral mesh
_SKIN_TONES = np.array(
    (
        (0.50, 0.56, 0.74),
        (0.30, 0.41, 0.62),
        (0.16, 0.26, 0.45),
        (0.06, 0.11, 0.23),
        (0.025, 0.04, 0.08),
    )
)
_DARK_IRISES = ((0.008, 0.012, 0.022), (0.012, 0.025, 0.06), (0.02, 0.05, 0.11))
_PALE_IRISES = ((0.05, 0.11, 0.14), (0.10, 0.15, 0.11), (0.26, 0.20, 0.13), (0.24, 0.23, 0.20))
_DARK_HAIR = ((0.008, 0.008, 0.009), (0.012, 0.018, 0.03))
_PALE_HAIR = ((0.025, 0.05, 0.09), (0.10, 0.22, 0.34), (0.03, 0.08, 0.22), (0.35, 0.35, 0.35))


class Paint(NamedTuple):
    """What the shaders need. Heights are those of the neutral mesh."""

    skin: Colour
    lips: Colour
    hair: Colour
    brow: Colour
    iris: Colour
    sclera: Colour
    eye_shadow: Colour  # multiplies the upper lid
    rim: Colour
    grain: float  # where this head's textures begin in the noise
    blotches: float
    gloss: float
    wrinkles: float
    dark_circles: float
    beard: float
    hairline: float
    brow_height: float
    brow_arch: float
    brow_width: float
    brow_density: float
    crease_height: float
    crease_depth: float
    liner_width: float
    liner_depth: float
    lower_liner: float
    eyeball_radius: float
    iris_radius: float
    limbus_depth: float
    infrared_iris: float


@dataclass(frozen=True)
class Head:
    kit: Kit
    seed: int
    points: np.ndarray
    eyeballs: np.ndarray  # the centres, the person's right first
    paint: Paint
    droop: float  # the upper lids at rest: negative is wide, positive narrow
    squint: float  # the lower lids at rest
    lid_gain: float  # how closely the lids follow the gaze
    kappa: float  # each eye's axis points this far outward of its line of sight, in radians
    lash_length: float
    lash_width: float
    lash_curl: float
    lash_colour: Colour


def make_head(kit: Kit, seed: int) -> Head:
    rng = np.random.default_rng((seed, 0))
    uniform = rng.uniform
    modes = np.clip(rng.normal(0, 0.9, len(kit.identities)), -2.2, 2.2).astype(np.float32)
    points = kit.neutral + np.tensordot(modes, kit.identities, 1)
    lids = kit.margins.reshape(2, -1)
    eyeballs = _EYEBALL * ((1, -1, 1), (1, 1, 1)) + (points - kit.neutral)[lids].mean(axis=1)
    narrow, made_up = rng.random() < 0.35, rng.random() < 0.3
    hood = uniform(0.4, 1) if narrow or rng.random() < 0.25 else uniform(0, 0.3)
    paint = _paint(rng, narrow, made_up)
    _shape_lids(kit, points, hood, uniform(0.3, 1) * narrow, rng.normal(0.06 * narrow, 0.04))
    _grow_hair(kit, points, paint.hairline, uniform(0.2, 1.6))
    return Head(
        kit=kit,
        seed=seed,
        points=points,
        eyeballs=eyeballs,
        paint=paint,
        droop=uniform(0.05, 0.3) if narrow else uniform(-0.45, 0.18),
        squint=uniform(0.1, 0.7) if narrow else uniform(0, 0.35),
        lid_gain=uniform(0.8, 1.15),
        kappa=radians(uniform(0.5, 3.5)),
        lash_length=uniform(0.75, 1.1) if made_up else uniform(0.45, 0.8),
        lash_width=uniform(0.03, 0.06) if made_up else uniform(0.01, 0.034),
        lash_curl=uniform(0.3, 1.1) if made_up else uniform(0, 0.4 if narrow else 0.8),
        lash_colour=_colour(np.minimum(paint.brow, 0.01 if made_up else 0.08) * 0.6),
    )


def _colour(values: np.ndarray) -> Colour:
    return float(values[0]), float(values[1]), float(values[2])


def _paint(rng: np.random.Generator, narrow: bool, made_up: bool) -> Paint:
    uniform = rng.uniform

    def pick(colours: tuple[Colour, ...]) -> np.ndarray:
        return rng.choice(colours) * uniform(0.7, 1.3)

    tone = uniform(0, len(_SKIN_TONES) - 1)
    skin = np.array([np.interp(tone, range(len(_SKIN_TONES)), part) for part in _SKIN_TONES.T])
    skin *= uniform(0.94, 1.06, 3)
    fair = tone < 1.8 and not narrow
    hair = pick(_PALE_HAIR if rng.random() < (0.7 if fair else 0.1) else _DARK_HAIR)
    shadowed = made_up and rng.random() < 0.7
    return Paint(
        skin=_colour(skin),
        lips=_colour(skin * (0.66, 0.55, 0.78) * uniform(0.4 if made_up else 0.8, 1.1)),
        hair=_colour(hair),
        brow=_colour(np.minimum(hair * 0.6, skin * 0.5)),
        iris=_colour(pick(_PALE_IRISES if fair and rng.random() < 0.75 else _DARK_IRISES)),
        sclera=_colour(np.array((0.88, 0.93, 1)) * uniform(0.48, 0.8) * (1 - 0.14 * tone)),
        eye_shadow=_colour(
            uniform(0.85, 1.1, 3) * uniform(*(0.25, 0.8) if shadowed else (0.55, 1))
        ),
        rim=(0.0, 0.0, 0.0),
        grain=uniform(0, 256),
        blotches=uniform(0.03, 0.13),
        gloss=uniform(0.02, 0.12),
        wrinkles=uniform(0, 1) ** 2,
        dark_circles=uniform(0, 0.45),
        beard=uniform(0.2, 1) if not made_up and rng.random() < 0.35 else 0.0,
        hairline=uniform(8, 11) if rng.random() < 0.92 else 30.0,
        brow_height=uniform(5.15, 5.95),
        brow_arch=uniform(0.1, 0.55),
        brow_width=uniform(0.22, 0.55),
        brow_density=uniform(0.4, 1.3),
        crease_height=uniform(0.15, 0.4) if narrow else uniform(0.3, 0.75),
        crease_depth=uniform(0, 0.3) if narrow else uniform(0.25, 0.7),
        liner_width=uniform(0.12, 0.26) if made_up else uniform(0.09, 0.17),
        liner_depth=uniform(0.85, 0.97) if made_up else uniform(0.6, 0.93),
        lower_liner=uniform(0.2, 0.85) if made_up else uniform(0.05, 0.35),
        eyeball_radius=uniform(1.19, 1.27),
        iris_radius=uniform(0.54, 0.64),
        limbus_depth=uniform(0.2, 0.75),
        infrared_iris=uniform(0.07, 0.28),
    )


def _shape_lids(kit: Kit, points: np.ndarray, hood: float, fold: float, tilt: float) -> None:
    """Hang skin over the upper lid, fold it over the inner corner and tilt the opening."""
    near = np.flatnonzero(np.abs(kit.lid_distance) < 2.8)
    across, height = np.abs(kit.neutral[near, 1]) - _EYEBALL[1], kit.neutral[near, 2]
    distance, upper = kit.lid_distance[near], np.clip((height - LID_LINE) / 0.4, 0, 1)
    hanging = hood * upper * np.exp(-(((distance - 0.95) / 0.5) ** 2) - (across / 1.7) ** 4)
    folded = fold * np.exp(-(((across + 1.15) / 0.5) ** 2) - ((height - 3.7) / 0.5) ** 2)
    points[near, 0] += 0.24 * hanging + 0.2 * folded
    points[near, 2] += -0.3 * hanging - 0.16 * folded
    points[near, 2] += tilt * across * np.exp(-((np.maximum(distance, 0) / 1.2) ** 2))


def _grow_hair(kit: Kit, points: np.ndarray, hairline: float, thickness: float) -> None:
    forward, left, up = kit.neutral.T
    above = up - np.interp(forward, (-4, 0, 5.5, 8), (-4, 5.5, 6.5, 10)) - (hairline - 10)
    scalp = np.flatnonzero((above > 0) & (kit.material == SKIN))
    outward = np.c_[forward[scalp] - 1, left[scalp], up[scalp] - 4]
    points[scalp] += outward * (thickness * np.minimum(above[scalp] / 2.5, 1) / 9)[:, None]
