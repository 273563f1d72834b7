"""Pupil Player's exports: docs.pupil-labs.com/core/software/pupil-player."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from math import nan
from pathlib import Path

import numpy as np

from gaze_dynamics.core.records import GazeUnit
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.tables.reader import Block, read_blocks, read_rows
from gaze_dynamics.io.trackers.mapped import bounded
from gaze_dynamics.io.trackers.samples import Mask, Notes, Samples, Stamps, direction_of, opening_of

BOTH = "both"
_PATIENCE = SECOND // 20

_NORMALISED = ("norm_pos_x", "norm_pos_y")  # from the bottom left
_POINT = ("gaze_point_3d_x", "gaze_point_3d_y", "gaze_point_3d_z")  # right, down, ahead
_ELLIPSE = ("ellipse_center_x", "ellipse_center_y")  # pixels from the top left
GAZE = ("gaze_timestamp", "confidence", *_NORMALISED)
OLD_GAZE = ("timestamp", *GAZE[1:])
PUPILS = ("pupil_timestamp", "eye_id", *GAZE[1:])
OLD_PUPILS = ("timestamp", "id", *GAZE[1:], "diameter")
MIN_CONFIDENCE = 0.6  # the vendor's advice
_LOW_CONFIDENCE = f"samples without gaze, as their confidence is under {MIN_CONFIDENCE}"
_SCENE_ASPECT = 16 / 9  # of the default 1280x720; the export does not say


class OneLineOfSight:
    """Makes one line of sight from a stream that mixes binocular and monocular gaze.

    Each eye alone points a few degrees away from the pair, so every switch would look like a
    saccade. This follows both eyes, and switches to one only after it has been alone for a while,
    shifted to match the last position.
    """

    def __init__(self) -> None:
        self._followed: str | None = None
        self._stamp, self._x, self._y = 0, nan, nan  # the last sample that was kept
        self._alone_since: dict[str, int] = {}
        self._shifts: dict[str, tuple[float, float]] = {}

    def join(self, stamps: Stamps, eyes: Sequence[str], gaze: Floats) -> int:
        """Correct the rows of `gaze` (n, 2) in place, and return how many were set to NaN."""
        blanked = 0
        times, points = stamps.tolist(), gaze.tolist()
        for row in np.flatnonzero(np.isfinite(gaze).all(axis=1)).tolist():
            stamp, eye, (x, y) = times[row], eyes[row], points[row]
            if eye != BOTH:
                if self._followed not in (None, eye) and not self._takes_over(stamp, eye, x, y):
                    gaze[row] = nan
                    blanked += 1
                    continue
                shift_x, shift_y = self._shifts.get(eye, (0.0, 0.0))
                gaze[row] = x, y = x + shift_x, y + shift_y
            self._followed, self._stamp, self._x, self._y = eye, stamp, x, y
            self._alone_since.clear()
        return blanked

    def _takes_over(self, stamp: int, eye: str, x: float, y: float) -> bool:
        if eye not in self._alone_since and abs(stamp - self._stamp) <= _PATIENCE:
            self._shifts[eye] = self._x - x, self._y - y
        return abs(stamp - self._alone_since.setdefault(eye, stamp)) >= _PATIENCE


def read_core_gaze(
    names: tuple[str, ...], path: Path, header: Collection[str], notes: Notes
) -> Iterator[Samples]:
    blinks, sight, in_3d = _Blinks(path), OneLineOfSight(), None
    for block in read_blocks(path, names, (*_POINT, "base_data")):
        stamps = block.stamps(names[0])
        confidence, sure = _confidence(block, notes)
        if in_3d is None:  # a 2D calibration leaves these columns empty
            in_3d = bool(np.isfinite(block.numbers(_POINT[2])).any())
        if in_3d:
            right, down, ahead = map(block.numbers, _POINT)
            gaze = np.column_stack(direction_of(-right, -down, ahead))
        else:
            gaze = np.column_stack([block.numbers(name) for name in _NORMALISED])
            gaze *= (-_SCENE_ASPECT, 1)
        gaze[~sure] = np.nan
        eyes = [_eye_of(row.text("base_data")) for row in block.rows]
        notes["one-eyed samples without gaze, as they would look like saccades"] += sight.join(
            stamps, eyes, gaze
        )
        unit = GazeUnit.RADIAN if in_3d else GazeUnit.UNKNOWN
        opening = opening_of(blinks.cover(stamps) & ~sure)
        yield Samples(stamps, unit, gaze[:, 0], gaze[:, 1], opening, confidence)


def read_core_pupils(
    names: tuple[str, ...], path: Path, header: Collection[str], notes: Notes
) -> Iterator[Samples]:
    """The pupil's place in the image, for one eye and one detector."""
    time, eye_column = names[:2]
    blinks, best = _Blinks(path), _best_stream(path, names)
    for whole in read_blocks(path, names, (*_ELLIPSE, "method")):
        eye, method = best
        block = whole.where((whole.numbers(eye_column) == eye) & (whole.keys("method") == method))
        left_out = len(whole.rows) - len(block.rows)
        used = f"eye {eye:g} {method.replace('_', ' ')}".strip()
        notes[f"rows of the other eye or detector left out, in favour of {used}"] += left_out
        stamps = block.stamps(time)
        confidence, sure = _confidence(block, notes)
        if all(map(block.has, _ELLIPSE)):
            x, y = block.numbers(_ELLIPSE[0]), -block.numbers(_ELLIPSE[1])
        else:
            x, y = map(block.numbers, _NORMALISED)
        # A camera faces the eye, so the image's right is the wearer's left. Eye 0's is upside down.
        sign = np.where(sure, -1.0 if eye == 0 else 1.0, np.nan)
        opening = opening_of(blinks.cover(stamps) & ~sure)
        yield Samples(stamps, GazeUnit.UNKNOWN, sign * x, sign * y, opening, confidence)


def _confidence(block: Block, notes: Notes) -> tuple[Floats, Mask]:
    confidence = bounded(block, "confidence", 1)
    sure = confidence >= MIN_CONFIDENCE
    notes[_LOW_CONFIDENCE] += int((~sure).sum())
    return confidence, sure


def _eye_of(base_data: str) -> str:
    """`base_data` lists the pupils behind a sample, each as TIME-EYE."""
    return BOTH if " " in base_data or base_data[-2:-1] != "-" else base_data[-1]


def _best_stream(path: Path, names: tuple[str, ...]) -> tuple[float, str]:
    """Pick the eye seen most often. Prefer the 2D detector, as the 3D one's model can shift."""
    seen: Counter[tuple[float, str]] = Counter()
    for block in read_blocks(path, names, ("method",)):
        eyes = bounded(block, names[1], 1)
        if (unnamed := np.flatnonzero(np.isnan(eyes))).size:
            raise block.rows[unnamed[0]].error(f"{names[1]} is missing")
        sure = (block.numbers("confidence") >= MIN_CONFIDENCE).tolist()
        for eye, method, counts in zip(eyes.tolist(), block.keys("method"), sure, strict=True):
            seen[eye, method] += counts
    return max(seen, key=lambda s: (s[1].startswith("2d"), seen[s], -s[0]), default=(0, ""))


class _Blinks:
    """Those of the export's blinks.csv, if it has one."""

    def __init__(self, export: Path) -> None:
        path, names = export.with_name("blinks.csv"), ("start_timestamp", "end_timestamp")
        rows = read_rows(path, names) if path.is_file() else ()
        spans = np.array([[row.stamp(name) for name in names] for row in rows], np.int64)
        self._starts, self._ends = np.sort(spans.reshape(-1, 2), axis=0).T

    def cover(self, stamps: Stamps) -> Mask:
        return np.searchsorted(self._starts, stamps, "right") > np.searchsorted(self._ends, stamps)
