"""Reads records from a zone log or a CAN log, and checks that a zone log's times are seconds."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.vehicle.grip import TorqueGrip
from gaze_dynamics.context.vehicle.parameters import VehicleParameters
from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import CanFrame, TakeoverRequest, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, InputClock, seconds
from gaze_dynamics.core.timing import SLOWEST
from gaze_dynamics.io.results.spool import spooled
from gaze_dynamics.io.tables.zone_log import read_zone_log
from gaze_dynamics.io.vehicle.can_log import date_of, read_can_log
from gaze_dynamics.jobs.recording.sources import RATE_SAMPLE, Source, usual_step_s
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.sensors import CanBus
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import TAKEOVER_REQUEST, Topic, sensor_topic

_SLOWEST_S = seconds(SLOWEST)
_FASTEST_HZ = 2500  # the fastest eye trackers give 2,000
_TRACKER_HZ = 1100  # above this, a camera's log in minutes is likelier than a tracker's in seconds
_CAMERA_HZ = 250
_IMPOSSIBLE_LOOK_S = 0.15  # the eye takes longer to leave the road and return
_PLAIN_LOOK_S, _LONGEST_LOOK_S = 0.6, 150
# Three ordinary looks, or one of 2 s, show that times are in seconds. In minutes, they would be
# three looks of over half a minute, or one of two minutes.
_CONCLUSIVE_LOOKS, _CONCLUSIVE_LOOK_S = 3, 2
_SHORT_LOG_S, _LONG_LOG_S = 10, 60
_FLICKER_ROWS = 1.5
_MOST_HOLES = 0.2  # as a share of the rows
_FIX = "t must be in seconds, with a row for each sample"

_JUDGED_BLOCKS = 25


def check_row_times(path: Path, stamps: Sequence[int], zones: Sequence[Zone], warn: Warn) -> None:
    """Raise `InputError` unless a zone log's times can be seconds, with a row for each sample.

    The rate alone cannot tell, because 1 Hz in minutes looks like 60 Hz in seconds. Looks away of a
    normal length show that the unit is seconds. Very short looks alone are inconclusive, since real
    trackers flicker, so such a log is usually read with a warning.
    """
    steps = np.diff(stamps) / SECOND
    if not len(steps):
        return
    held = _held_s(path, steps, np.diff(zones) != 0)
    rate_hz = np.count_nonzero(held) / held.sum()
    looks = _looks_s(np.array(zones[:-1]), held)
    if len(looks) > 1 and looks.min() > _LONGEST_LOOK_S:
        raise InputError(
            f"{path}: its shortest look away lasts {looks.min():.0f} s, as if t were in "
            f"milliseconds; {_FIX}"
        )
    if rate_hz * _SLOWEST_S < 60:  # too slow to be a usable log in minutes
        return
    dwells = np.add.reduceat(held, np.flatnonzero(np.diff(zones[:-1], prepend=-1)))
    maybe_minutes = _may_be_minutes(looks, dwells, rate_hz)
    if rate_hz > (_TRACKER_HZ if maybe_minutes else _FASTEST_HZ):
        raise InputError(
            f"{path}: {len(stamps):,} rows cover only {held.sum():.3g} s, as if t were in "
            f"minutes, hours or a spreadsheet's days; {_FIX}"
        )
    if maybe_minutes and _never_rests(looks, dwells, rate_hz):
        raise InputError(
            f"{path}: its looks away last {np.median(looks):.2g} s and no zone is held for "
            f"{_CONCLUSIVE_LOOK_S} s, as if t were in minutes; {_FIX}"
        )
    if maybe_minutes:
        warn(
            f"{path}: read as {held.sum():.3g} s at {rate_hz:.0f} Hz, with few or no looks away of "
            "a usual length; if t is in minutes, no alert will be found, so write it in seconds"
        )


def _held_s(
    path: Path, steps: NDArray[np.float64], changes: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The duration of each row but the last, in seconds. A gap or a step back counts as 0."""
    holes = steps > _SLOWEST_S
    if (usual_s := float(np.sort(steps)[(len(steps) - 1) // 2])) > _SLOWEST_S:
        raise InputError(
            f"{path}: rows are usually {usual_s:g} s apart, and {_SLOWEST_S:g} s is the limit; "
            + _FIX
        )
    if holes.sum() > 1 and (holes.mean() > _MOST_HOLES or changes.all()):
        raise InputError(f"{path}: {holes.sum():,} rows are over {_SLOWEST_S:g} s apart; {_FIX}")
    held = np.where(holes, 0, np.maximum(steps, 0))
    if not held.any():
        raise InputError(f"{path}: its time does not advance; {_FIX}")
    return held


def _looks_s(zones: NDArray[np.int_], held: NDArray[np.float64]) -> NDArray[np.float64]:
    """The duration of each look away from Front, in seconds.

    A short one is left out if it includes a blink or lost tracking, or touches an end of the log.
    """
    front = zones == Zone.FRONT
    starts = np.flatnonzero(np.concatenate([[True], front[1:] != front[:-1]]))
    known: NDArray[np.float64] = np.add.reduceat(held * (zones != Zone.UNKNOWN), starts)
    unreliable = np.logical_or.reduceat(np.isin(zones, (Zone.UNKNOWN, Zone.EYES_CLOSED)), starts)
    unreliable[[0, -1]] = True
    kept = ~front[starts] & (~unreliable | (known >= _PLAIN_LOOK_S))
    lengths: NDArray[np.float64] = known[kept]
    return lengths


def _never_rests(looks_s: Floats, dwells_s: Floats, rate_hz: float) -> bool:
    """Whether the zones change too fast throughout to be a tracker's flicker.

    Flicker lasts a single row, or comes between long stays in one zone.
    """
    if len(looks_s) < _CONCLUSIVE_LOOKS or dwells_s.max() >= _CONCLUSIVE_LOOK_S:
        return False
    return bool(_FLICKER_ROWS / rate_hz < np.median(looks_s) < _IMPOSSIBLE_LOOK_S)


def _may_be_minutes(looks_s: Floats, dwells_s: Floats, rate_hz: float) -> bool:
    plain = np.count_nonzero(looks_s >= _PLAIN_LOOK_S)
    if plain >= _CONCLUSIVE_LOOKS or looks_s.max(initial=0) >= _CONCLUSIVE_LOOK_S:
        return False
    if rate_hz > _CAMERA_HZ:
        return True
    # If times are in minutes, an eye closure of several seconds looks like a blink.
    if len(dwells_s) > 1 and dwells_s.sum() < (_SHORT_LOG_S if plain else _LONG_LOG_S):
        return True
    return bool(len(looks_s) and (not plain or np.median(looks_s) < _IMPOSSIBLE_LOOK_S))


class ZoneLogSource(Source):
    """Reads a zone log. Its columns for the topics in `supplied` give way to another input."""

    kind = "zone log"

    def __init__(
        self, path: Path, vehicle: VehicleParameters, warn: Warn, supplied: Collection[Topic] = ()
    ) -> None:
        super().__init__(str(path), warn)
        self._torque_grip = TorqueGrip(vehicle)
        # Read the whole file first, so that a bad row fails before any result is written.
        self._rows = spooled(read_zone_log(path))
        first = next(iter(self._rows))
        self.is_plain = not first.trust
        self.topics = (GAZE_ZONE,)
        for topic, columns in (VEHICLE_STATE, first.signals), (TAKEOVER_REQUEST, first.requests):
            if columns and topic in supplied:
                warn(f"{path}: another input gives {topic.name}, so its columns are not used")
            elif columns:
                self.topics += (topic,)
        opening = first.stamps[:RATE_SAMPLE]
        self.interval_s = usual_step_s(opening)
        facts = (
            (len(b.stamps), max(b.stamps), bool(b.hands), bool(b.postures)) for b in self._rows
        )
        counts, ends, hands, postures = zip(*facts, strict=True)
        # One word that is not ours shows that the whole column means something else.
        self._has_hands, self._has_postures = all(hands), all(postures)
        self.expected, self._duration_s = sum(counts), seconds(max(ends) - opening[0])
        judged = [(b.stamps, b.zones) for b in islice(self._rows, _JUDGED_BLOCKS)]
        stamps, zones = (list(chain(*column)) for column in zip(*judged, strict=True))
        try:
            check_row_times(path, stamps, zones, warn)
        except InputError:
            self._rows.close()
            raise

    @property
    def duration_s(self) -> float:
        return self._duration_s

    def __exit__(self, *_: object) -> None:
        self._rows.close()

    def __iter__(self) -> Iterator[Fed]:
        signals, requests = VEHICLE_STATE in self.topics, TAKEOVER_REQUEST in self.topics
        was_active = False
        for block in self._rows:
            rows = block._replace(
                hands=block.hands if self._has_hands else [],
                postures=block.postures if self._has_postures else [],
            )
            for row, stamp in enumerate(rows.stamps):
                if self.clock.admit(stamp, 0) is None:
                    continue
                if signals:
                    yield VEHICLE_STATE, self._torque_grip.complete(rows.vehicle_state(row))
                if requests and rows.requests[row][0] != was_active:
                    was_active, budget_s = rows.requests[row]
                    request = TakeoverRequest(stamp=stamp, active=was_active, time_budget=budget_s)
                    yield TAKEOVER_REQUEST, request
                self.taken += 1
                yield GAZE_ZONE, rows.gaze_zone(row)


class CanLogSource(Source):
    kind = "CAN log"

    def __init__(self, path: Path, bus: CanBus, warn: Warn) -> None:
        super().__init__(str(path), warn)
        self.clock = InputClock(self.name, warn, bus.time_offset_s, keep_late=True)
        self.topics = (sensor_topic(bus.topic, CanFrame, bus),)
        self._path, self._offset_s = path, bus.time_offset_s
        self._undated_by = 0

    def drop_date(self, lead: int) -> bool:
        """Count time from the log's start, not its date, if that is nearer the other inputs.

        `lead` is how far the log is ahead of them, in nanoseconds. Returns whether it switched.
        """
        date = date_of(self._path, lambda _: None)
        if abs(lead - date) >= abs(lead):
            return False
        self._warn(f"{self.name}: the other inputs lack its date, so it counts from its own start")
        self.clock = InputClock(self.name, self._warn, self._offset_s, keep_late=True)
        self._undated_by, self.taken = date, 0
        return True

    def length_s(self, enough_s: float) -> float:
        stamps = (frame.stamp for frame in read_can_log(self._path, lambda _: None))
        first, length_s = next(stamps, 0), 0.0
        for stamp in stamps:
            if (length_s := max(length_s, seconds(stamp - first))) > enough_s:
                break
        return length_s or inf

    def __iter__(self) -> Iterator[Fed]:
        for frame in read_can_log(self._path, self._warn):
            if (stamp := self.clock.admit(frame.stamp - self._undated_by, 0)) is not None:
                frame.stamp = stamp
                self.taken += 1
                yield self.topics[0], frame
        if not self.taken:
            raise InputError(f"{self.name}: no CAN frame could be read")
