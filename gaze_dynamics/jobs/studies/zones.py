"""A recording's zones and vehicle signals, from what `analyze` stored."""

import heapq
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import GazeZone, VehicleState, ZoneReason
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.drives import latest_at
from gaze_dynamics.io.features import FEATURES_FILE, read_features
from gaze_dynamics.io.results.stored import ZONE_ROW, read_vehicle, read_zones
from gaze_dynamics.io.study import StudyRecording
from gaze_dynamics.jobs.settings import for_slow_recording
from gaze_dynamics.jobs.studies.analysis import outdated, settings_of
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.rig import front_is_given
from gaze_dynamics.pipeline.stages import TABLES
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.zones.usual_look import estimate_front

_SIGNAL_LASTS = SECOND


def estimated_zones(recording: StudyRecording, skip_holes: bool = False) -> NDArray[Any]:
    """The recording's zones as `ZONE_ROW` rows, classified again if the zone settings changed."""
    table = recording.results / TABLES[GazeZone].file
    filmed = (recording.results / FEATURES_FILE).exists()
    rows = read_zones(table, skip_holes and filmed) if table.exists() else np.empty(0, ZONE_ROW)
    if filmed and len(rows) > 1 and "zones" in outdated(recording):
        interval_s = float(np.median(np.diff(rows["stamp"]))) / SECOND
        return _classified_again(recording, interval_s, skip_holes)
    return rows


def vehicle_at(recording: StudyRecording, stamps: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """The speed and steering wheel angle at each stamp; NaN where there is no recent value."""
    rows = ((s.stamp, (s.speed, s.steering_wheel_angle)) for s in _vehicle(recording))
    known = np.fromiter(rows, [("stamp", "<i8"), ("signals", "<f8", 2)])
    signals = np.full((len(stamps), 2), np.nan)
    if len(known):
        latest = known[latest_at(known["stamp"], stamps)]
        fresh = abs(stamps - latest["stamp"]) <= _SIGNAL_LASTS
        signals[fresh] = latest["signals"][fresh]
    return signals[:, 0], signals[:, 1]


def _vehicle(recording: StudyRecording) -> Iterator[VehicleState]:
    table = recording.results / TABLES[VehicleState].file
    return read_vehicle(table) if table.exists() else iter(())


def _classified_again(
    recording: StudyRecording, interval_s: float, skip_holes: bool
) -> NDArray[Any]:
    config = for_slow_recording(settings_of(recording), interval_s)
    front = None if front_is_given(config) else estimate_front(read_features(recording.results))
    specs = [spec for spec in build_graph(config) if spec.kind == "zone_classifier"]
    rows, skipped = [], ZoneReason.NO_INPUT if skip_holes else None

    def keep(_: Topic, record: object) -> None:
        if isinstance(record, GazeZone) and record.reason != skipped:
            rows.append((record.stamp, record.zone, record.azimuth, record.elevation))

    records = heapq.merge(
        ((VEHICLE_STATE, state) for state in _vehicle(recording)),
        ((DRIVER_FACE, face) for face in read_features(recording.results)),
        key=lambda fed: fed[1].stamp,
    )
    run_once(records, {spec: build_zone_classifier(config, front) for spec in specs}, keep)
    return np.array(rows, ZONE_ROW)
