"""False and missed distraction alerts on DR(eye)VE's attentive driving."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.datasets.dreyeve import IN_CABIN, drive_files
from benchmarks.scorers.attention_replay import replay
from gaze_dynamics.core.records import DriverState, Zone
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import StateParameters

BRIDGED_S = 0.3
GLANCE_S = 4.0
GLANCE_EVERY_S = 20.0
LEAST_SPEED_KMH = 20.0
_ZONES = IN_CABIN | {
    "scene": Zone.FRONT,
    "out_of_frame": Zone.OTHER,  # the strictest reading: never excused as a check
}


def read_drives(folder: Path) -> Iterator[tuple[str, Any]]:
    """Each drive's driver, and its table of `t`, `zone` and `speed_kmh`."""
    for _, driver, path in drive_files(folder):
        table = pd.read_csv(path, usecols=["t", "zone", "speed_kmh"], dtype={"zone": object})
        zones = table["zone"].map(_ZONES).astype(float)
        known_at = table["t"].where(zones.notna())
        gap_s = known_at.bfill() - known_at.ffill()
        bridged = zones.ffill().where(gap_s < BRIDGED_S, Zone.UNKNOWN)
        yield driver, table.assign(zone=bridged.astype(int))


def score_drive(drive: Any, parameters: StateParameters) -> Counter[str]:
    """Counts from the drive as recorded, and from a copy with looks at the lap written into it."""
    states = _states(drive, parameters)
    starts = [
        start
        for start in np.arange(GLANCE_EVERY_S, drive["t"].iloc[-1] - GLANCE_S, GLANCE_EVERY_S)
        if (drive["speed_kmh"][_during(drive["t"], start)] > LEAST_SPEED_KMH).all()
    ]
    injected = drive.copy()
    for start in starts:
        injected.loc[_during(drive["t"], start), "zone"] = int(Zone.LAP)
    replayed = _states(injected, parameters)
    onsets = _onsets(replayed, reasons.DISTRACTION)
    alerting = np.array([seconds(state.stamp) for state in replayed if state.alert])
    return Counter(
        seconds=round(drive["t"].iloc[-1]),
        alerts=len(_onsets(states, reasons.DISTRACTION)),
        all_alerts=len(_onsets(states)),
        glances=len(starts),
        caught=sum(bool(_during(onsets, start).any()) for start in starts),
        alerting=sum(bool(_during(alerting, start).any()) for start in starts),
    )


def _during(times: Any, start: float) -> Any:
    return (times >= start) & (times < start + GLANCE_S)


def _states(drive: Any, parameters: StateParameters) -> list[DriverState]:
    zones = map(Zone, drive["zone"].tolist())
    speeds = (drive["speed_kmh"] / 3.6).tolist()
    return list(replay(zip(drive["t"].tolist(), zones, speeds, strict=True), parameters))


def _onsets(states: list[DriverState], causes: frozenset[str] | None = None) -> Any:
    """When an alert starts, for any cause or for one of these."""
    starts = np.diff([state.alert > 0 for state in states], prepend=False)
    return np.array(
        [
            seconds(state.stamp)
            for state, changed in zip(states, starts, strict=True)
            if changed and state.alert and not (causes and causes.isdisjoint(state.reasons))
        ]
    )
