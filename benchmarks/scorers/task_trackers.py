"""Synthetic trackers whose faults differ in kind from those that task models are trained with.

Sizes are in reaches: how far gaze moves in 0.2 s.
"""

from collections.abc import Callable

import numpy as np

from benchmarks.datasets.tracker_gaze import tracker_gaze
from benchmarks.scorers.task_devices import points_of, reach_of, trace_of
from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.core.records.base import Floats

Fault = Callable[[Floats, Floats, np.random.Generator], Floats]  # of times and points


def with_faults(gaze: GazeSample, faults: tuple[Fault, ...], seed: int) -> GazeSample:
    times, points = gaze.offsets - gaze.offsets[0], points_of(gaze)
    points = points / np.sqrt(reach_of(trace_of(gaze)).prod())
    random = np.random.default_rng(seed)
    for fault in faults:
        points = fault(times, points, random)
    return tracker_gaze(times, *points)


def sticky(times: Floats, points: Floats, random: np.random.Generator) -> Floats:
    """A filter for gaze pointers: it creeps after the gaze, and jumps once that is a reach away."""
    places = (points[0] + 1j * points[1]).tolist()
    held = complex(np.inf)
    for n, place in enumerate(places):
        if place == place:
            places[n] = held = place if abs(place - held) > 1 else held + 0.05 * (place - held)
    return np.array([np.real(places), np.imag(places)])


def lids(times: Floats, points: Floats, random: np.random.Generator) -> Floats:
    """Blinks, 20 a minute, are not marked: each drags the gaze down by 5 for about 0.3 s."""
    blinks = random.uniform(0, times[-1], (round(times[-1] / 3), 1))
    drag = np.exp(-0.5 * np.square((times - blinks) / 0.07)).sum(axis=0)
    return np.asarray(points - np.outer([1, 5], drag))


def one_eyed(times: Floats, points: Floats, random: np.random.Generator) -> Floats:
    """About once a second it loses or regains an eye, which shifts the gaze by 1."""
    flips = np.sort(random.uniform(0, times[-1], round(times[-1])))
    return np.asarray(points + np.outer([0.8, 0.6], np.searchsorted(flips, times) % 2))


def shaken(times: Floats, points: Floats, random: np.random.Generator) -> Floats:
    """The mount bounces at 1 to 3 Hz, mostly up and down, by 0.5."""
    bounce = np.sin(2 * np.pi * random.uniform(1, 3) * times)
    return np.asarray(points + np.outer([0.15, 0.5], bounce))


def coarse(times: Floats, points: Floats, random: np.random.Generator) -> Floats:
    """Positions lie on a grid of 0.25."""
    return np.asarray(np.round(points * 4) / 4)


TRACKERS: dict[str, tuple[Fault, ...]] = {
    "sticky filter": (sticky,),
    "unmarked blinks": (lids,),
    "one eye comes and goes": (one_eyed,),
    "shaking mount": (shaken,),
    "coarse grid": (coarse,),
    "blinks, one eye and filter": (lids, one_eyed, sticky),
}
