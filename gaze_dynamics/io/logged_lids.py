"""Closures, read from the `eye_opening` of a zone log."""

from collections.abc import Sequence

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.io.tables.reader import Block

COLUMN = "eye_opening"
_SHUT_BELOW = 0.2  # PERCLOS's 80% closure
_OPEN_FROM = 0.4  # a sleeper's lids waver, so they must rise further to end a closure
_WIDEST = 4.0  # beyond it the column holds percent, pixels or millimetres
_NO_LOOK_AWAY = ROAD_ZONES | {Zone.UNKNOWN, Zone.EYES_CLOSED}


class LoggedLids:
    """Reads the rows of one log in order, since a closure may span two blocks."""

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
        judged = []
        for zone, opening in zip(zones, openings, strict=True):
            # Low lids in a look away may just be looking down.
            wavering = self._shut and zone in _NO_LOOK_AWAY
            self._shut = opening < (_OPEN_FROM if wavering else _SHUT_BELOW)
            judged.append(Zone.EYES_CLOSED if self._shut else zone)
        return judged
