"""The eye events of a synthetic driver who watches a film on the centre stack."""

from math import radians

import numpy as np

from gaze_dynamics.core.records import EyeEvent, GazeSource, GazeUnit, Movement
from gaze_dynamics.core.stamps import nanoseconds

WAY = radians(32), radians(28.5)  # from the shipped cabin's centre stack to the road


def looks(steps, *, unit=GazeUnit.RADIAN, scale=1.0, source=GazeSource.TRACKER, start_s=100.0):
    """Each step is a fixation's seconds, then the saccade that ends it."""
    events, t = [], start_s
    for dwell_s, (across, up) in steps:
        for event, duration_s in ((Movement.FIXATION, dwell_s), (Movement.SACCADE, 0.05)):
            moved = scale * (event is Movement.SACCADE)
            events.append(
                EyeEvent(
                    start=nanoseconds(t),
                    stamp=nanoseconds(t + duration_s),
                    event=event,
                    source=source,
                    unit=unit,
                    azimuth_change=across * moved,
                    elevation_change=up * moved,
                )
            )
            t += duration_s
    return events


def film(checks=8, *, way=WAY, on_road_s=0.8, fixations=12, seed=0, **fields):
    """Small saccades on the display, and a look along `way` after each `fixations` of them."""
    random, steps = np.random.default_rng(seed), []
    for _ in range(checks):
        steps += [(0.5, random.normal(0, radians(2), 2)) for _ in range(fixations)]
        out = np.array(way) + random.normal(0, radians(1.5), 2)
        steps += [(0.4, out), (on_road_s, -out + random.normal(0, radians(1.5), 2))]
    return looks(steps, **fields)
