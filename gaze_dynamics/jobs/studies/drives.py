"""Joins a study's gaze zones and vehicle signals to its maneuver labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.dynamics.forecast.alarms import HORIZON_S
from gaze_dynamics.dynamics.forecast.drives import Drive, Event
from gaze_dynamics.dynamics.forecast.sides import mirror_label
from gaze_dynamics.io.annotations.label_map import KEEP, UNSURE
from gaze_dynamics.io.annotations.timeline import Span, codes_at, read_labels
from gaze_dynamics.io.results.folder import read_summary
from gaze_dynamics.io.study import Study, StudyRecording
from gaze_dynamics.io.tables.zone_log import ZONES
from gaze_dynamics.jobs.studies.analysis import (
    log_warning,
    settings_of,
)
from gaze_dynamics.jobs.studies.labels import labelled
from gaze_dynamics.jobs.studies.nine_zones import MIRRORED
from gaze_dynamics.jobs.studies.zones import estimated_zones, vehicle_at

_SHORTEST_DRIVE_S = 10


@dataclass(frozen=True, kw_only=True)
class StudyDrive(Drive):
    """A study's drive, with times from 0. For right-hand drive, zones and labels are `mirrored`."""

    recording: str
    keeping: tuple[Event, ...]  # labelled as lane keeping; they are not among `events`
    mirrored: bool


def maneuver_drives(
    study: Study, annotated_zones: bool = False, warn: Warn = log_warning
) -> list[StudyDrive]:
    """The study's labelled drives.

    With `annotated_zones`, the zones come from the zone labels, and are unknown between them.
    """
    drives = []
    for recording, extent, spans in labelled(study, "maneuver", warn):
        rows = estimated_zones(recording, skip_holes=True)  # gaps must not count as hours driven
        stamps, zones = rows["stamp"], rows["zone"]
        if not zones.any() or seconds(stamps[-1] - stamps[0]) < _SHORTEST_DRIVE_S:
            warn(f"{recording.name}: left out, as it has under {_SHORTEST_DRIVE_S} s of gaze zones")
            continue
        if annotated_zones:
            zones = codes_at(read_labels(recording, extent, "zone", warn), stamps, ZONES)
        zones, spans = _without_unusable(recording, stamps, zones, spans, warn)
        mirrored = settings_of(recording).drive_side == "right"
        speeds, steering = vehicle_at(recording, stamps)
        sign = -1 if mirrored else 1
        events = [
            Event(
                mirror_label(span.label) if mirrored else span.label,
                *(seconds(stamp - extent.start) for stamp in (span.start, span.moment, span.end)),
            )
            for span in spans
        ]
        drives.append(
            StudyDrive(
                driver=recording.driver,
                stamps=stamps - extent.start,
                zones=MIRRORED[zones] if mirrored else zones,
                events=tuple(event for event in events if event.label != KEEP),
                speeds=speeds,
                azimuths=sign * rows["azimuth"],
                steering=sign * steering,
                from_camera=not annotated_zones and bool(np.isfinite(rows["azimuth"]).any()),
                recording=recording.name,
                keeping=tuple(event for event in events if event.label == KEEP),
                mirrored=mirrored,
            )
        )
    if not drives:
        raise InputError(f"{study.path}: no recording with maneuver labels has gaze zones")
    return drives


def namer(drives: Sequence[StudyDrive]) -> Callable[[str], str]:
    """Return a function that gives the user's name for a label, undoing any mirroring."""
    return mirror_label if all(drive.mirrored for drive in drives) else str


def _without_unusable(
    recording: StudyRecording,
    stamps: NDArray[np.int64],
    zones: NDArray[np.uint8],
    spans: Sequence[Span],
    warn: Warn,
) -> tuple[NDArray[np.uint8], list[Span]]:
    """Mark the gaze unknown around `unsure` labels, and drop maneuvers in a damaged bag's gaps."""
    zones, kept, lost = zones.copy(), [], 0
    horizon, partial = nanoseconds(HORIZON_S), read_summary(recording.results).get("partial")
    for span in spans:
        first, moment, end = np.searchsorted(stamps, [span.moment - horizon, span.moment, span.end])
        if span.label == UNSURE:
            zones[first:end] = Zone.UNKNOWN
        elif partial and not zones[first:moment].any():
            lost += 1
        else:
            kept.append(span)
    if lost:
        warn(f"{recording.name}: labels left out, as they lie in a hole of its bag: {lost}")
    return zones, kept
