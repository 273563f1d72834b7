"""Synthetic gaze of someone at a task. Positions are (2, n) degrees, x to the right and y up."""

from functools import cache

import numpy as np

from gaze_dynamics.core.records import GazeSample, GazeSource, GazeUnit
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.io.event_model import load_event_model

_SACCADE_S = 0.035


def reading(times, seed=0, noise=0.04):
    """Steps of about 2 degrees along lines of 20, with a few regressions, and pages of 12 lines."""

    def fixations(random):
        x, line = 0.0, 0
        while True:
            yield x, -0.8 * (line % 12), random.gamma(9, 0.027)
            x += random.normal(2.2, 0.5) if random.random() > 0.1 else -random.uniform(0.8, 2)
            if x > 20:
                x, line = random.normal(0, 0.5), line + 1

    return _followed(fixations, times, seed, noise)


def driving(times, seed=0, noise=0.08):
    """Small moves about one point ahead, and now and then a short look to the side."""

    def fixations(random):
        while True:
            yield random.normal(0, 2), random.normal(0, 0.6), random.gamma(3, 0.15) + 0.1
            if random.random() < 0.1:
                yield random.choice([-35, 25]), random.normal(0, 3), random.uniform(0.3, 0.7)

    return _followed(fixations, times, seed, noise)


def _followed(fixations, times, seed, noise):
    random, knots, now = np.random.default_rng(seed), [], 0.0
    for x, y, duration in fixations(random):
        knots += [(now, x, y), (now + duration, x, y)]
        now += duration + _SACCADE_S
        if now > times[-1]:
            break
    moments, *axes = np.transpose(knots)
    points = np.array([np.interp(times, moments, axis) for axis in axes])
    return points + random.normal(0, noise, points.shape)


def gaze_block(times, points, start=100 * SECOND, unit=GazeUnit.RADIAN, source=GazeSource.TRACKER):
    """`times` are seconds from the stamp `start`. With an unknown unit, points stay as they are."""
    x, y = np.radians(points) if unit == GazeUnit.RADIAN else points
    return GazeSample(
        stamp=start + nanoseconds(times[-1]),
        source=source,
        unit=unit,
        offsets=times - times[-1],
        azimuth=-x,
        elevation=y,
        eye_opening=np.where(np.isnan(x), np.nan, 1),
        confidence=np.full(len(times), np.nan),
    )


def reading_gaze(duration_s=30, rate=60, seed=0, **block):
    """One GazeSample that the shipped model calls reading."""
    times = np.arange(round(duration_s * rate)) / rate
    return gaze_block(times, reading(times, seed), **block)


@cache
def _stage():
    return EyeEventStage(EventParameters(), load_event_model())


def events_of(gaze):
    return _stage().step(gaze) + _stage().finish()
