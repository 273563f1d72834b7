"""Tracked objects as patches and faces."""

from collections import Counter, deque
from collections.abc import Sequence

import numpy as np

from gaze_dynamics.context.surroundings.bend import across
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import Sectors
from gaze_dynamics.core.records import Sector
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.surroundings import Body
from gaze_dynamics.core.stamps import SECOND, nanoseconds

_STEEPEST_GRADE = 0.15  # an object farther above or below than this allows is on another road

# A tracker extrapolates an object briefly after it has left the sensors' view. So a place counts as
# covered only if the object that was there still exists this much later.
_CONFIRMATION = 3 * SECOND // 2
_MOST_WAITING = 512


class Outlines:
    """The bodies that are obstacles, in the base frame."""

    def __init__(
        self, bodies: Sequence[Body], pose: Floats, parameters: SurroundingsParameters
    ) -> None:
        self._bodies = [b for b in bodies if not b.passable and _is_near(b, pose, parameters)]
        self._pose = pose
        counts = np.array([len(body.outline) for body in self._bodies], np.intp)
        self._firsts = firsts = np.cumsum(counts) - counts
        corners = np.concatenate([np.empty((0, 3)), *(body.outline for body in self._bodies)])
        self._x, self._y = np.einsum("ij,nj->in", pose[:2, :3], corners) + pose[:2, 3:]
        self._following = np.arange(len(corners)) + 1
        self._following[firsts + counts - 1] = firsts
        self._middles = np.add.reduceat(corners, firsts) / counts[:, None]

    def patches(self, borders: Floats, curvature: float) -> Floats:
        """Return a patch for each object in each strip between `borders` that it touches."""
        x, y, following = self._x, across(self._x, self._y, curvature), self._following
        # Cut every edge to every strip: (strips, edges).
        right, left = borders[:-1, None], borders[1:, None]
        run, rise = x[following] - x, y[following] - y
        touches = (np.maximum(y, y[following]) > right) & (np.minimum(y, y[following]) < left)
        along = np.abs(rise) < 1e-9
        slope = run / np.where(along, 1, rise)
        start = x + slope * (np.clip(y, right, left) - y)
        end = np.where(along, x + run, x + slope * (np.clip(y[following], right, left) - y))
        least = self._least(np.where(touches, np.minimum(start, end), np.inf))
        greatest = -self._least(np.where(touches, -np.maximum(start, end), np.inf))
        strip, body = np.nonzero(np.isfinite(least))
        centre = (borders[strip] + borders[strip + 1]) / 2
        return np.column_stack((least[strip, body], greatest[strip, body], centre, centre))

    def faces(self, sectors: Sectors, change: Floats) -> Floats:
        """Return each object's end that faces the vehicle, in the form that `Tracks` takes.

        `change` is the rate of change of the 4x4 pose per second, or NaN if that is unknown.
        """
        back, front = self._least(self._x), -self._least(-self._x)
        x = np.where(back > 0, back, front)
        velocities = np.array([body.velocity for body in self._bodies]).reshape(-1, 3)
        pace = velocities @ self._pose[0, :3] + self._middles @ change[0, :3] + change[0, 3]
        faces = np.column_stack(
            (x, self._least(self._y), -self._least(-self._y), -np.sign(x) * pace)
        )
        gaps = sectors.gap(back, front)
        return np.asarray(faces[(gaps > 0) & (gaps <= sectors.ends[1:].max())])

    def places(self, curvature: float) -> dict[bytes, list[float]]:
        """Return each object's x and its distance left of the path, keyed by its identity.

        Objects that share an identity are numbered.
        """
        x, y = self._pose[:2, :3] @ self._middles.T + self._pose[:2, 3:]
        seen: Counter[bytes] = Counter()
        places = {}
        rows = np.column_stack((x, across(x, y, curvature))).tolist()
        for body, place in zip(self._bodies, rows, strict=True):
            seen[body.identity] += 1
            places[b"%b %d" % (body.identity, seen[body.identity])] = place
        return places

    def _least(self, values: Floats) -> Floats:
        """Return the minimum over each body's corners, which lie along the last axis."""
        return np.asarray(np.minimum.reduceat(values, self._firsts, -1))


def _is_near(body: Body, pose: Floats, parameters: SurroundingsParameters) -> bool:
    """Whether it is likely enough to exist, and at a height to which this road could lead."""
    if body.existence < parameters.min_existence:
        return False
    x, _, z = (pose[:3, :3] @ body.outline.T + pose[:3, 3:]).tolist()
    slack = parameters.clearance_m + _STEEPEST_GRADE * max(map(abs, x))
    return bool(abs(sum(z) / len(z)) - body.height / 2 < slack)


class Coverage:
    """Infers which sectors a source of objects covers, from where it has reported objects.

    The messages themselves do not say what the sensors can see.
    """

    def __init__(self, parameters: SurroundingsParameters, sectors: Sectors) -> None:
        self._sectors = sectors
        self._memory = nanoseconds(parameters.coverage_memory_s)
        self._side = 2 * sectors.borders[-1]  # an object one lane farther out also shows coverage
        self._edge = parameters.lane_width_m / 2
        self._middle = (parameters.front_m - parameters.rear_m) / 2
        # A vehicle that drives itself sees at least the lane that it drives in.
        self._given = np.arange(len(Sector)) == Sector.AHEAD
        self._given |= parameters.objects_all_round
        self._waiting: deque[tuple[int, dict[bytes, list[float]]]] = deque(maxlen=_MOST_WAITING)
        self._shown: dict[tuple[Sector, int], int] = {}  # the last stamp, by sector and whole gap

    def views(self, stamp: int, places: dict[bytes, list[float]]) -> Floats:
        """Take the result of `Outlines.places`, and return how far each sector is covered."""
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
