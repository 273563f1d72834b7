"""Saves running the mesh, by shifting the last landmarks while the face barely changes."""

from math import hypot, sqrt

import cv2
import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.vision.face.crop import solid
from gaze_dynamics.vision.face.finder import FaceFinder, Sighting

_SIDE = 48  # of a thumbnail of the face
_BORDER = 4
_BLOCK = 4  # about the size of an iris with its lids
_SPAN = 0.95  # of a thumbnail, in face sizes
# A turn of the head first shows as a shift, of about half a pixel for each degree.
_MOST_SHIFT = 2.5
# Limits on the change in the worst block, relative to the face's contrast. Fresh landmarks get the
# looser one, which lets the eyes or the mouth move; the eye network reads every frame anyway.
_MOST_CHANGE, _MOST_CHANGE_WHILE_FRESH = 0.5, 1.2
_FRESH = nanoseconds(0.095)
_MOST_DIMMING = 0.15


class Follower:
    """Follows a face by the mesh or, while it keeps still, by moving its last landmarks along."""

    def __init__(self, finder: FaceFinder, mesh_interval_s: float) -> None:
        self._finder = finder
        self._interval = nanoseconds(mesh_interval_s)
        self._carry: _Carry | None = None
        self._given: Sighting | None = None
        self._measured = 0

    def follow(self, pixels: Pixels, last: Sighting, stamp: int) -> Sighting | None:
        """`last` is the face in the frame before."""
        face, age = None, stamp - self._measured
        if self._carry and last is self._given and 0 < age < self._interval:
            face = self._carry.into(
                pixels, _MOST_CHANGE_WHILE_FRESH if age < _FRESH else _MOST_CHANGE
            )
        if face is None:
            face, self._measured = self._finder.follow(pixels, last.crop), stamp
            self._carry = _Carry(pixels, face) if face and self._interval else None
        self._given = face
        return face


class _Carry:
    """One measured face, and how it looked."""

    def __init__(self, pixels: Pixels, face: Sighting) -> None:
        self._face = face
        x, y, size = face.place
        self._rows = _span(y, size, pixels.shape[0])
        self._columns = _span(x, size, pixels.shape[1])
        self._thumbnail = self._cut(pixels)

    def into(self, pixels: Pixels, most_change: float) -> Sighting | None:
        """The same face where it now is; None if it has done more than shift slightly."""
        across, down, change, gain = compare(self._thumbnail, self._cut(pixels))
        alike = change < most_change and abs(gain - 1) < _MOST_DIMMING
        face = self._face
        if not (alike and hypot(across, down) < _MOST_SHIFT) or face.landmarks is None:
            return None
        dx = across * (self._columns.stop - self._columns.start) / _SIDE
        dy = down * (self._rows.stop - self._rows.start) / _SIDE
        left, top, width, height = face.box
        return face._replace(
            place=face.place._replace(x=face.place.x + dx, y=face.place.y + dy),
            box=(left + dx, top + dy, width, height),
            crop=face.crop._replace(x=face.crop.x + dx, y=face.crop.y + dy),
            landmarks=face.landmarks + np.array((dx, dy, 0), np.float32),
        )

    def _cut(self, pixels: Pixels) -> Floats:
        part = solid(pixels[self._rows, self._columns])
        double = cv2.resize(part, (2 * _SIDE, 2 * _SIDE), interpolation=cv2.INTER_NEAREST)
        grey = cv2.cvtColor(double, cv2.COLOR_BGR2GRAY) if double.ndim == 3 else double
        return np.asarray(cv2.pyrDown(grey), np.float32)


def _span(centre: float, size: float, length: int) -> slice:
    first = min(max(int(centre - _SPAN * size / 2), 0), length - 1)
    return slice(first, min(max(int(centre + _SPAN * size / 2), first + 1), length))


def compile_carry() -> None:
    """Compile this module's kernel now, so that no frame has to wait for it."""
    blank = np.zeros((_SIDE, _SIDE), np.float32)
    compare(blank, blank)


@compiled
def compare(before: Floats, now: Floats) -> tuple[float, float, float, float]:
    """Align two thumbnails by the Lucas-Kanade method.

    Returns the shift across and down in thumbnail pixels, the residual of the worst block relative
    to the contrast, and the ratio of brightness. They are NaN if the thumbnails are blank.
    """
    inner = before[_BORDER:-_BORDER, _BORDER:-_BORDER]
    side, gain = len(inner), now.sum() / before.sum()
    blocks = np.zeros((side // _BLOCK, side // _BLOCK))
    across = down = 0.0
    for _ in range(3):
        if not hypot(across, down) < _BORDER - 1:
            return np.nan, np.nan, np.nan, np.nan
        left, top = int(_BORDER + across), int(_BORDER + down)
        fx, fy = _BORDER + across - left, _BORDER + down - top
        xx = xy = yy = along_x = along_y = 0.0
        blocks[:] = 0
        for row in range(side):
            y, j = _BORDER + row, top + row
            for column in range(side):
                x, i = _BORDER + column, left + column
                upper = now[j, i] + fx * (now[j, i + 1] - now[j, i])
                lower = now[j + 1, i] + fx * (now[j + 1, i + 1] - now[j + 1, i])
                miss = (upper + fy * (lower - upper)) / gain - before[y, x]
                gx = (before[y, x + 1] - before[y, x - 1]) / 2
                gy = (before[y + 1, x] - before[y - 1, x]) / 2
                xx, xy, yy = xx + gx * gx, xy + gx * gy, yy + gy * gy
                along_x, along_y = along_x + gx * miss, along_y + gy * miss
                blocks[row // _BLOCK, column // _BLOCK] += miss * miss
        determinant = xx * yy - xy * xy
        across -= (yy * along_x - xy * along_y) / determinant
        down -= (xx * along_y - xy * along_x) / determinant
    blocks[:: len(blocks) - 1, :] = blocks[:, :: len(blocks) - 1] = 0  # hair and background
    return across, down, sqrt(blocks.max()) / _BLOCK / inner.std(), gain
