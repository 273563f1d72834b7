"""The single windows on which Martin et al. train and test: around SyncF, and in lane keeping."""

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
_STALE_S = 1.5  # no window since then means that the recording has a gap, or is over
_LEAST_KNOWN = PredictorParameters().min_known
_LEAST_ANNOTATED = 0.7  # of a training window; scattered labels would teach a wrong accumulation
_ABUTTING_S = 0.05
_ROUNDING_S = 1e-6


@dataclass(frozen=True)
class Trial:
    """One recording, ready to be scored."""

    recording: str
    drive: Drive  # in estimated zones
    teacher: Drive  # in the zones that its maneuvers are learned from
    keeping: Sequence[Event] | None  # None if the study marks no lane keeping


class Windows(NamedTuple):
    """Flattened dynamics, NaN where too little gaze is known, and whether the drive covers each."""

    flat: Floats
    recorded: NDArray[np.bool_]


@dataclass(frozen=True)
class Sample:
    """All that the behaviour models need of one trial."""

    recording: str
    driver: str
    events: list[Event]
    around: Windows  # (events, offsets)
    taught: Floats  # for each event, the window that it is learned from
    keeping_ends: Floats
    keeping: Windows
    taught_keeping: Floats  # the same windows, however little is known in them


@dataclass(frozen=True)
class Sampling:
    labels: Sequence[str]
    windower: WindowerParameters
    offsets_s: Floats  # from SyncF, at which windows end
    lead_s: float  # how long before SyncF a training window ends
    keeping_s: float  # lane keeping must last this long for a window of it to count

    def sample(self, trial: Trial, windowed: WindowedDrive | None = None) -> Sample:
        """`windowed` is the trial's drive under these parameters, if that is at hand."""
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
        """Within the marked lane keeping, or else wherever no maneuver is near."""
        spans, margin = [trial.drive.stamps[[0, -1]] / SECOND], HORIZON_S
        if trial.keeping is not None:
            spans, margin = [np.array([event.start, event.end]) for event in trial.keeping], 0
        joined: list[list[float]] = []
        for start, end in spans:  # mining cuts lane keeping into pieces that abut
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
    rows = latest_at(drive.times, ends + _ROUNDING_S)
    age = ends + _ROUNDING_S - drive.times[rows]
    recorded = (age >= 0) & (age <= _STALE_S)
    known = recorded & (drive.known[rows] >= least_known)
    return Windows(np.where(known[..., None], drive.flat[rows], np.nan), recorded)
