"""Where a source of objects has shown that it sees. Its messages do not say."""

from collections import deque

import numpy as np

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import Sectors
from gaze_dynamics.core.records import Sector
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, nanoseconds

# A tracker carries an object on for a moment after it has left the sensors' view, so a place
# counts only once the object that was there has outlived that moment.
_CONFIRMATION = 3 * SECOND // 2
_MOST_WAITING = 512


class Coverage:
    def __init__(self, parameters: SurroundingsParameters, sectors: Sectors) -> None:
        self._sectors = sectors
        self._memory = nanoseconds(parameters.coverage_memory_s)
        self._side = 2 * sectors.borders[-1]  # what passes one lane farther out shows it too
        self._edge = parameters.lane_width_m / 2
        self._middle = (parameters.front_m - parameters.rear_m) / 2
        # A vehicle that drives itself sees at least the lane that it drives in.
        self._given = np.arange(len(Sector)) == Sector.AHEAD
        self._given |= parameters.objects_all_round
        self._waiting: deque[tuple[int, dict[bytes, list[float]]]] = deque(maxlen=_MOST_WAITING)
        self._shown: dict[tuple[Sector, int], int] = {}  # the last stamp, by sector and whole gap

    def views(self, stamp: int, places: dict[bytes, list[float]]) -> Floats:
        """Takes each object's x and its distance left of the path, by its identity."""
        if self._waiting and not 0 < stamp - self._waiting[-1][0] < _CONFIRMATION:
            self._waiting.clear()
        self._waiting.append((stamp, places))
        while stamp - self._waiting[0][0] >= _CONFIRMATION:
            earlier = self._waiting.popleft()[1]
            for identity in earlier.keys() & places.keys():
                self._show(stamp, *earlier[identity])
        self._shown = {k: at for k, at in self._shown.items() if 0 <= stamp - at <= self._memory}
        views = np.where(self._given, self._sectors.ends, np.nan)
        for sector, gap in self._shown:
            if not views[sector] >= gap:
                views[sector] = gap
        return np.asarray(np.minimum(views, self._sectors.ends))

    def _show(self, stamp: int, x: float, left: float) -> None:
        if abs(left) > self._side:
            return
        y = 0.0 if abs(left) < self._edge else float(np.copysign(2 * self._edge, left))
        for sector, (back, front, right, leftmost) in self._sectors.areas.items():
            if not (back <= x <= front and right < y < leftmost):
                continue
            if not back < self._middle < front:
                self._shown[sector, int(self._sectors.gap(x, x))] = stamp
            elif x < self._middle:  # a sensor that looks ahead sees a blind spot's front half
                self._shown[sector, int(np.ceil(self._sectors.ends[sector]))] = stamp
