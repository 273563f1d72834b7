"""Synthetic gaze with known events, and ways to feed it to the event stage."""

from functools import cache

import numpy as np

from gaze_dynamics.core.records import GazeSample, GazeSource, Movement
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.io.event_model import load_event_model

START = 100 * SECOND
# Seconds, then degrees to the left and up. A leg is a fixation, a saccade or a pursuit.
LEGS = [
    (0.5, 0, 0),
    (0.04, 8, 2),
    (0.4, 0, 0),
    (0.035, -3, 5),
    (0.6, 0, 0),
    (0.05, -12, -4),
    (0.5, 0, 0),
    (1.2, 14, 5),
    (0.045, -7, -8),
    (0.63, 0, 0),
]
ROUND_S = sum(leg[0] for leg in LEGS)
ROUND = [
    Movement.FIXATION if not x else Movement.SACCADE if duration < 0.1 else Movement.PURSUIT
    for duration, x, _ in LEGS
]
_model = cache(load_event_model)


def event_stage(**parameters):
    return EyeEventStage(EventParameters(**parameters), _model())


def block(times, position, source=GazeSource.TRACKER, opening=1.0, confidence=np.nan):
    """`times` are seconds from START, and `position` is azimuth + 1j * elevation."""
    ones = np.ones(len(times))
    return GazeSample(
        stamp=START + nanoseconds(times[-1]),
        source=source,
        offsets=times - times[-1],
        azimuth=position.real * ones,
        elevation=position.imag * ones,
        eye_opening=opening * ones,
        confidence=confidence * ones,
    )


def noise(count, size=0.03, seed=0):
    return size * np.random.default_rng(seed).standard_normal(2 * count).view(complex)


def tour(times, noise_size=0.03, seed=0):
    """Positions along LEGS, round after round."""
    position, begin = noise(len(times), noise_size, seed), 0.0
    for duration, x, y in LEGS:
        phase = np.clip((times % ROUND_S - begin) / duration, 0, 1)
        position += complex(x, y) * ((1 - np.cos(np.pi * phase)) / 2 if duration < 0.1 else phase)
        begin += duration
    return position


def staring(rate, duration_s, source, shut=(), unseen=()):
    """Steady gaze, with (from, to) stretches in which the eye is seen shut or is not seen."""
    times = np.arange(round(duration_s * rate)) / rate
    position, opening = noise(len(times)), np.ones(len(times))
    for stretches, value in ((shut, 0.0), (unseen, np.nan)):
        for begin, end in stretches:
            within = (times > begin - 1e-6) & (times < end - 1e-6)
            position[within], opening[within] = complex(np.nan, np.nan), value
    return block(times, position, source, opening)


def one_by_one(gaze):
    return (gaze.pick(slice(i, i + 1)) for i in range(len(gaze.offsets)))


def of_kind(events, *movements):
    return [event for event in events if event.event in movements]


def duration_s(event):
    return (event.stamp - event.start) / SECOND
