"""Reads zone logs: tables of `t,zone`, with optional columns such as those of zones.csv."""

from collections.abc import Iterator, Sequence
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.mount import CABIN_FRAME
from gaze_dynamics.core.records import (
    FrontStatus,
    GazeBasis,
    GazeZone,
    Hand,
    Posture,
    VehicleState,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.core.records.gaze import CERTAIN, ROAD_ZONES
from gaze_dynamics.io.tables.logged_controls import (
    CONTROL_COLUMNS,
    read_requests,
    read_signals,
    vehicle_state,
)
from gaze_dynamics.io.tables.reader import Block, read_blocks

COLUMN = "eye_opening"
_SHUT_BELOW = 0.2  # PERCLOS's 80% closure
_OPEN_FROM = 0.4  # hysteresis: a sleeper's lids waver, so ending a closure takes a wider opening
_WIDEST = 4.0  # beyond it the column holds percent, pixels or millimetres
_NO_LOOK_AWAY = ROAD_ZONES | {Zone.UNKNOWN, Zone.EYES_CLOSED}

ZONES = {zone.label: zone for zone in Zone} | {"": Zone.UNKNOWN}
_ON_TRUST = {
    zone: (
        ZoneReason.OBSERVED if zone else ZoneReason.NO_INPUT,
        GazeBasis.EYES if zone else GazeBasis.UNKNOWN,
        CERTAIN[zone],
        FrontStatus.CONFIRMED,
    )
    for zone in Zone
}
_TRUST_COLUMNS = "reason", "basis", "front"  # as in zones.csv
_CUE_COLUMNS = "mouth_opening", "since_life_s", "occupant"  # likewise
_ANGLE_COLUMNS = "azimuth_deg", "elevation_deg"
# Only zones.csv has all of these, and only a camera gives it angles.
_ESTIMATE_COLUMNS = *_ANGLE_COLUMNS, "probability", "basis"
_MOST_OCCUPANTS = 2**31 - 1
_REASONS = {reason.label: reason for reason in ZoneReason}
_BASES = {basis.label: basis for basis in GazeBasis} | {"": None}
_FRONTS = {status.label: status for status in FrontStatus} | {"": None}
Trust = tuple[ZoneReason | None, GazeBasis | None, FrontStatus | None]  # None if not stated
AnyChoice = TypeVar("AnyChoice", bound=Choice)


class LoggedLids:
    """Derives eye closures from a zone log's `eye_opening`.

    It keeps state between blocks, since a closure may span two of them.
    """

    def __init__(self) -> None:
        self._shut = False

    def read(self, block: Block, zones: list[Zone]) -> tuple[list[Zone], list[float]]:
        """The block's zones with their closures, and its openings if it has that column."""
        if not block.has(COLUMN):
            return zones, []
        openings = block.numbers(COLUMN)
        # In zones.csv the closures are already judged, from more than the opening.
        if not (block.has("basis") and block.has("reason")):
            for row in block.where((openings < 0) | (openings > _WIDEST)).rows[:1]:
                raise row.error(
                    f"{COLUMN} is {row.text(COLUMN)}; it must be 0 for shut eyes, about 1 for the "
                    "driver's usual opening, and empty where it is not known"
                )
            zones = self.with_closures(zones, openings.tolist())
        return zones, openings.tolist()

    def with_closures(self, zones: Sequence[Zone], openings: Sequence[float]) -> list[Zone]:
        """Return the zones, with `EYES_CLOSED` in each row whose opening shows shut eyes."""
        judged = []
        for zone, opening in zip(zones, openings, strict=True):
            # Low lids in a look away may just be looking down.
            wavering = self._shut and zone in _NO_LOOK_AWAY
            self._shut = opening < (_OPEN_FROM if wavering else _SHUT_BELOW)
            judged.append(Zone.EYES_CLOSED if self._shut else zone)
        return judged


class ZoneRows(NamedTuple):
    """Some thousand rows, by column."""

    stamps: list[int]
    zones: list[Zone]
    openings: list[float]  # empty without its column
    requests: list[tuple[bool, float]]  # likewise
    signals: list[list[Any]]  # empty without any of its columns
    trust: list[Trust]  # likewise
    cues: list[tuple[float, float, int]]  # likewise
    angles: list[list[float]]  # empty unless the log is a zones.csv
    hands: list[Hand]  # empty unless its column holds only our labels
    postures: list[Posture]  # likewise

    def gaze_zone(self, row: int) -> GazeZone:
        zone = logged_zone(self.stamps[row], self.zones[row])
        if self.openings:
            zone.eye_opening = self.openings[row]
        if self.cues:
            zone.mouth_opening, zone.since_life, zone.occupant = self.cues[row]
        if self.angles and isfinite(sum(self.angles[row])):
            zone.frame_id, (zone.azimuth, zone.elevation) = CABIN_FRAME, self.angles[row]
        if self.hands:
            zone.hand = self.hands[row]
        if self.postures:
            zone.posture = self.postures[row]
        if self.trust:
            reason, basis, front = self.trust[row]
            zone.reason = zone.reason if reason is None else reason
            zone.basis = zone.basis if basis is None else basis
            if front is not None:
                zone.front, zone.calibration_progress = front, float(front is FrontStatus.CONFIRMED)
        return zone

    def vehicle_state(self, row: int) -> VehicleState:
        return vehicle_state(self.stamps[row], self.signals, row)


def read_zone_log(path: Path) -> Iterator[ZoneRows]:
    """Yield a zone log in blocks of rows, with its times as stamps in nanoseconds."""
    block, lids = None, LoggedLids()
    optional = *CONTROL_COLUMNS, COLUMN, *_TRUST_COLUMNS, *_CUE_COLUMNS, "hand", "posture"
    for block in read_blocks(path, ("t", "zone"), (*optional, "probability", *_ANGLE_COLUMNS)):
        yield ZoneRows(
            block.stamps("t").tolist(),
            *lids.read(block, block.choices("zone", ZONES)),
            read_requests(block),
            read_signals(block),
            _trust(block) if any(map(block.has, _TRUST_COLUMNS)) else [],
            _cues(block) if any(map(block.has, _CUE_COLUMNS)) else [],
            _angles(block) if all(map(block.has, _ESTIMATE_COLUMNS)) else [],
            _labels(block, "hand", Hand),
            _labels(block, "posture", Posture),
        )
    if block is None:
        raise InputError(f"{path}: no rows below the header")


def logged_zone(stamp: int, zone: Zone) -> GazeZone:
    """Return a logged zone as a GazeZone that is certain, calibrated and based on the eyes."""
    reason, basis, probabilities, front = _ON_TRUST[zone]
    return GazeZone(
        stamp=stamp,
        zone=zone,
        reason=reason,
        basis=basis,
        probabilities=probabilities,
        front=front,
        calibration_progress=1.0,
    )


def _trust(block: Block) -> list[Trust]:
    # Other people's logs may have a column `reason` for remarks of their own.
    reasons = map(_REASONS.get, block.keys("reason").tolist())
    bases, fronts = block.choices("basis", _BASES), block.choices("front", _FRONTS)
    return list(zip(reasons, bases, fronts, strict=True))


def _cues(block: Block) -> list[tuple[float, float, int]]:
    since_life = np.full(len(block.rows), np.inf)
    finite = block.keys("since_life_s") != "inf"
    since_life[finite] = block.where(finite).numbers("since_life_s")
    # Other people's logs may name the occupant, which says nothing of a change of driver.
    occupants = [
        min(int(key), _MOST_OCCUPANTS) if key.isdecimal() and len(key) < 20 else 0
        for key in block.keys("occupant").tolist()
    ]
    mouths = block.numbers("mouth_opening").tolist()
    return list(zip(mouths, since_life.tolist(), occupants, strict=True))


def _angles(block: Block) -> list[list[float]]:
    return list(np.radians([block.numbers(column) for column in _ANGLE_COLUMNS]).T.tolist())


def _labels(block: Block, column: str, choices: type[AnyChoice]) -> list[AnyChoice]:
    """Empty if the column is absent, or has words of its own, as in other people's logs."""
    if not block.has(column):
        return []
    known = {choice.label: choice for choice in choices} | {"": choices(0)}
    keys = block.keys(column).tolist()
    return [known[key] for key in keys] if known.keys() >= set(keys) else []
