"""The windows on which Martin et al. train and test: around SyncF, and in lane keeping.

SyncF is the paper's name for the annotated moment of a maneuver. For a lane change, it is when the
tyre meets the lane marking.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.alarms import FIRST_SCORED_S, HORIZON_S
from gaze_dynamics.dynamics.forecast.drives import (
    Drive,
    Event,
    WindowedDrive,
    latest_at,
    run_windower,
)
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.windower.stage import WindowerParameters

KEEPING_STEP_S = 5.0
_STALE_S = 1.5  # if the latest window is older, the recording has a gap or has ended
_LEAST_KNOWN = PredictorParameters().min_known
# The share of a training window that must have zone labels, since sparse labels would distort the
# gaze accumulation.
_LEAST_ANNOTATED = 0.7
_ABUTTING_S = 0.05
_ROUNDING_S = 1e-6


@dataclass(frozen=True)
class Trial:
    """One recording, ready to be scored."""

    recording: str
    drive: Drive  # in estimated zones
    teacher: Drive  # the same drive, with the zones that are used for training
    keeping: Sequence[Event] | None  # None if the study marks no lane keeping


class Windows(NamedTuple):
    """Flattened glance dynamics (NaN if too little gaze is known), and which were recorded."""

    flat: Floats
    recorded: NDArray[np.bool_]


@dataclass(frozen=True)
class Sample:
    """The windows of one trial that the behaviour models are trained and tested on."""

    recording: str
    driver: str
    events: list[Event]
    around: Windows  # (events, offsets)
    taught: Floats  # the training window of each event
    keeping_ends: Floats
    keeping: Windows
    taught_keeping: Floats  # the lane-keeping windows for training, even with little gaze known


@dataclass(frozen=True)
class Sampling:
    labels: Sequence[str]
    windower: WindowerParameters
    offsets_s: Floats  # where windows end, relative to SyncF
    lead_s: float  # how long before SyncF a training window ends
    keeping_s: float  # lane keeping must last this long for a window of it to count

    def sample(self, trial: Trial, windowed: WindowedDrive | None = None) -> Sample:
        """Cut out the trial's windows. Pass `windowed` if `windower` has already run on it."""
        drive = windowed or run_windower(trial.drive, self.windower)
        events = [
            e for e in trial.drive.events if e.label in self.labels and e.moment >= FIRST_SCORED_S
        ]
        own_zones = trial.teacher is trial.drive or not events
        teacher = drive if own_zones else run_windower(trial.teacher, self.windower)
        moments, ends = np.array([e.moment for e in events]), self.keeping_ends(trial)
        around, keeping = (windows_at(drive, t) for t in (moments[:, None] + self.offsets_s, ends))
        least = 0 if own_zones else _LEAST_ANNOTATED
        taught = windows_at(teacher, moments - self.lead_s, least).flat
        usual = windows_at(drive, ends, 0).flat
        return Sample(trial.recording, drive.driver, events, around, taught, ends, keeping, usual)

    def keeping_ends(self, trial: Trial) -> Floats:
        """The end times of the lane-keeping windows, in seconds.

        They lie within the labelled lane keeping or, if there is none, away from every maneuver.
        """
        spans, margin = [trial.drive.stamps[[0, -1]] / SECOND], HORIZON_S
        if trial.keeping is not None:
            spans, margin = [np.array([event.start, event.end]) for event in trial.keeping], 0
        joined: list[list[float]] = []
        for start, end in spans:  # join the adjacent pieces into which `mine` cuts lane keeping
            if joined and start <= joined[-1][1] + _ABUTTING_S:
                joined[-1][1] = max(joined[-1][1], end)
            else:
                joined.append([start, end])
        steps = (np.arange(a + self.keeping_s, b + _ABUTTING_S, KEEPING_STEP_S) for a, b in joined)
        ends = np.concatenate([np.empty(0), *steps])
        for event in trial.drive.events:
            before, after = event.start - margin, event.end + margin
            ends = ends[(ends <= before) | (ends - self.keeping_s >= after)]
        return ends


def windows_at(drive: WindowedDrive, ends: Floats, least_known: float = _LEAST_KNOWN) -> Windows:
    """The drive's latest window at each of `ends`, which are in seconds and of any shape."""
    rows = latest_at(drive.times, ends + _ROUNDING_S)
    age = ends + _ROUNDING_S - drive.times[rows]
    recorded = (age >= 0) & (age <= _STALE_S)
    known = recorded & (drive.known[rows] >= least_known)
    return Windows(np.where(known[..., None], drive.flat[rows], np.nan), recorded)
