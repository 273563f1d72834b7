"""Random portraits for training. None shows a head that the benchmarks use."""

from math import radians

import numpy as np

from gaze_dynamics.core.geometry import direction, direction_angles, rotation
from training.heads.glasses import random_glasses
from training.heads.head import FIRST_TRAINING_SEED, make_head
from training.heads.kit import Kit
from training.heads.render import render
from training.heads.view import Camera, Labels, Light, View


def portrait(kit: Kit, seed: int, size: int = 320) -> tuple[np.ndarray, Labels]:
    """A square picture. Each seed from 0 up gives another head and another view."""
    if seed < 0:
        raise ValueError(f"A portrait's seed must not be negative, but is {seed}")
    view = random_view(np.random.default_rng((seed, 4)), size)
    return render(make_head(kit, FIRST_TRAINING_SEED + seed), view)


def random_view(rng: np.random.Generator, size: int) -> View:
    uniform = rng.uniform

    def sometimes(chance: float, low: float, high: float) -> float:
        return uniform(low, high) if rng.random() < chance else 0.0

    def central(limit: float) -> float:
        return radians(
            rng.triangular(-limit, 0, limit) if rng.random() < 0.6 else uniform(-limit, limit)
        )

    pose = central(60), central(40), radians(rng.normal(0, 7))
    in_head = direction(central(35), radians(uniform(-35, 25)))
    closure = rng.choice((1, uniform(0.3, 0.9), sometimes(0.3, 0, 0.2)), p=(0.25, 0.1, 0.65))
    distance, field = uniform(45, 110), uniform(24, 29)
    # The face swings about the eyes, so they are placed to keep all of it in the picture.
    position = 2.5 * pose[0] + uniform(-1, 1), -1.5 - pose[1] + uniform(-1, 1), distance
    return View(
        *pose,
        *direction_angles(rotation(*pose) @ in_head),
        closure=float(closure),
        squint=sometimes(0.2, 0, 0.8),
        smile=sometimes(0.3, 0, 0.9),
        brow=sometimes(0.4, -0.7, 0.8),
        jaw=sometimes(0.25, 0, 0.6),
        glasses=random_glasses(rng) if rng.random() < 0.3 else None,
        light=random_light(rng, infrared=rng.random() < 0.25),
        camera=Camera(size, size, size * distance / field, position),
    )


def random_light(rng: np.random.Generator, infrared: bool) -> Light:
    uniform = rng.uniform
    if infrared:
        return Light(
            azimuth=rng.normal(0, 0.15),
            elevation=rng.normal(0, 0.12),
            direct=uniform(0.6, 1.2),
            ambient=uniform(0.05, 0.3),
            softness=uniform(0.1, 0.3),
            glint=uniform(0.08, 0.2),
            windows=uniform(0, 0.03),
            pupil_radius=uniform(0.13, 0.35),
            infrared=True,
            background=uniform(0.005, 0.08),
        )
    share, level, warmth = uniform(0.1, 0.85), uniform(0.7, 1.6), rng.normal(0, 0.1)
    return Light(
        azimuth=rng.normal(0, 0.8),
        elevation=uniform(-0.3, 0.95),
        direct=level * share,
        ambient=level * (1 - share),
        softness=uniform(0.15, 0.8),
        tint=(1 - warmth, 1.0, 1 + warmth),
        glint=uniform(0.05, 0.22),
        windows=uniform(0, 0.25) ** 2,
        pupil_radius=uniform(0.1, 0.28),
        background=uniform(0.1, 0.7) ** 2,
    )
