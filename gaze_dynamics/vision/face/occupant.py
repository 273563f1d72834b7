"""Tells a living driver from a picture of a face, by comparing small grey patches over time.

`Patch` and `Scene` remember how a face and the cabin looked. `Watch` looks for signs of life in one
face, and `Occupant` decides which faces may be tracked. A "likeness" is a correlation.
"""

from itertools import product
from math import dist, sqrt
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.crop import Crop, warp
from gaze_dynamics.vision.face.seat import Place

_CELLS = 24  # along a patch's side
_INNER = 0.75  # of a face's size, which leaves out the background
_SCENE_CELLS, _SCENE_BLOCKS = 48, 6
_OVERSAMPLING = 3
_BORDER = 4  # cells that the filters need on each side
_BLACK = 10.0  # grey levels, added so that the logarithm does not blow up the noise
_MIN_CONTRAST, _TEXTURED = 0.002, 0.02  # spreads of the logarithm

_SAME_FACE = 0.7  # likeness
_REACH = 0.15  # face sizes: the detector's and the landmarks' centres differ by less
_SHAKE = 0.06  # face sizes
# Changes are one minus a likeness.
_LEAST_DRIFT = 0.004  # even a sleeper's face changes twice as much within seconds
_LEAST_CHANGE, _LEAST_BLINK = 0.01, 0.04
_OVER_NOISE = 4.0
_EYE_ROWS = 10
_SIGN_LASTS = 5 * SECOND
_MAX_WATCHES = 8

_FIRST_LOOKS, _LATER_LOOKS = SECOND // 10, SECOND // 2  # intervals before and after a face changes
_SCENE_INTERVAL = 2 * SECOND
_RESEMBLES, _IN_PLACE = 0.7, 0.2  # a likeness, and face sizes
_BLANK = 0.2  # of the face's own contrast
# How long a face may show no change at all.
_BESIDE_THE_LIVING, _FROM_THE_START, _AFTER_LIFE = 2 * SECOND, 10 * SECOND, 60 * SECOND


class Match(NamedTuple):
    likeness: float  # the correlation, at most 1
    place: Place
    shift: float  # from the patch's own place, in face sizes
    cells: Floats


class Patch:
    """How a face looked once."""

    def __init__(self, pixels: Pixels, place: Place) -> None:
        self.place = place
        self.cells = _face_detail(pixels, place, _CELLS)

    @property
    def contrast(self) -> float:
        return _moments(self.cells)[1]

    def find(self, pixels: Pixels, near: Place, reach: float) -> Match:
        """The best match within `reach` face sizes of a place. A blank area matches nothing."""
        size, steps = self.place.size, round(reach / _INNER * _CELLS)
        area = _face_detail(pixels, Place(near.x, near.y, size), _CELLS + 2 * steps)
        scores = np.asarray(cv2.matchTemplate(area, self.cells, cv2.TM_CCOEFF_NORMED), np.float32)
        row, column = divmod(int(scores.argmax()), scores.shape[1])
        cell = _INNER * size / _CELLS
        x = near.x + cell * (_summit(scores[row], column) - steps)
        y = near.y + cell * (_summit(scores[:, column], row) - steps)
        place = Place(x, y, size)
        cells = _face_detail(pixels, place, _CELLS)
        shift = dist(place[:2], self.place[:2]) / size
        return Match(correlation(cells, self.cells), place, shift, cells)


class Scene:
    """How the cabin looked once, apart from the driver."""

    def __init__(self, pixels: Pixels, driver: Place | None = None) -> None:
        height, width = pixels.shape[:2]
        fine = _OVERSAMPLING * _SCENE_CELLS
        to_image = np.array(((width / fine, 0, 0), (0, height / fine, 0)))
        self.cells = _detail(pixels, to_image, _SCENE_CELLS)
        middles = (np.arange(_SCENE_BLOCKS) + 0.5) * width / _SCENE_BLOCKS
        beside = [driver is None or abs(x - driver.x) > driver.size for x in middles]
        self._beside_driver = beside * _SCENE_BLOCKS

    def is_other_than(self, later: "Scene") -> bool:
        """Whether the camera now shows something else. Darkness or a cover proves nothing."""
        pairs = zip(
            blocks(self.cells, _SCENE_BLOCKS), blocks(later.cells, _SCENE_BLOCKS), strict=True
        )
        same = [
            correlation(then, now) > 0.7
            for (then, now), beside in zip(pairs, self._beside_driver, strict=True)
            if beside and min(then.std(), now.std()) > _TEXTURED
        ]
        return len(same) >= 8 and sum(same) <= 0.1 * len(same)


def correlation(a: Floats, b: Floats) -> float:
    """Return the Pearson correlation of two arrays of one shape, or 0 if either lacks contrast."""
    (mean_a, spread_a), (mean_b, spread_b) = _moments(a), _moments(b)
    if min(spread_a, spread_b) < _MIN_CONTRAST:
        return 0.0
    return (float(np.vdot(a, b)) / a.size - mean_a * mean_b) / (spread_a * spread_b)


def blocks(cells: Floats, count: int) -> list[Floats]:
    """`count` by `count` squares, row by row."""
    side = len(cells) // count
    starts = range(0, len(cells), side)
    return [cells[y : y + side, x : x + side] for y, x in product(starts, starts)]


def _moments(cells: Floats) -> tuple[float, float]:
    mean = float(cells.sum()) / cells.size
    return mean, sqrt(max(float(np.vdot(cells, cells)) / cells.size - mean**2, 0.0))


def _face_detail(pixels: Pixels, place: Place, count: int) -> Floats:
    padded = count + 2 * _BORDER
    crop = Crop(place.x, place.y, _INNER * place.size * padded / _CELLS)
    cells = _detail(pixels, crop.to_image(_OVERSAMPLING * padded), padded)
    return cells[_BORDER:-_BORDER, _BORDER:-_BORDER]


def _detail(pixels: Pixels, to_image: Floats, count: int) -> Floats:
    """A band-pass of the brightness's logarithm, which the lighting hardly changes."""
    fine = _OVERSAMPLING * count
    sampled = warp(pixels, to_image, (fine, fine), cv2.BORDER_REPLICATE)
    grey = cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY) if sampled.ndim == 3 else sampled
    small = cv2.resize(grey.astype(np.float32), (count, count), interpolation=cv2.INTER_AREA)
    level = np.log(small + np.float32(_BLACK))
    return np.asarray(cv2.GaussianBlur(level, (3, 3), 0) - cv2.GaussianBlur(level, (9, 9), 3))


def _summit(scores: Floats, best: int) -> float:
    """Where a parabola through the best score and its two neighbours peaks."""
    if not 0 < best < len(scores) - 1:
        return best
    before, top, after = scores[best - 1 : best + 2].tolist()
    return best + float((after - before) / (2 * (2 * top - before - after) or 1.0))


class Watch:
    """The signs of life of one face: it moves, changes all over, or blinks.

    Something that passes in front of a picture changes only a part of it, and is no sign.
    """

    def __init__(self, pixels: Pixels, place: Place, stamp: int) -> None:
        self.patch = Patch(pixels, place)
        self.begun = self.still_since = self.looked = stamp
        self.stirred = False  # it has clearly changed, in whatever way
        self.alive = False  # the last look found a sign of life, soon after an earlier one
        self._sign_at: int | None = None
        self._noise = _LEAST_CHANGE  # falls to the least change seen

    def look(self, pixels: Pixels, place: Place, stamp: int) -> None:
        """Look again at the face, which is now about there."""
        if stamp == self.looked:
            return
        match = self.patch.find(pixels, place, _REACH)
        self.looked, self.alive = stamp, False
        change = 1 - match.likeness
        self._noise = min(self._noise, change)
        least = max(_LEAST_CHANGE, _OVER_NOISE * self._noise)
        if match.likeness < _SAME_FACE:
            self._sign_at = None
        elif self._is_sign(match, least):
            self.alive = self._sign_at is not None and stamp - self._sign_at < _SIGN_LASTS
            self._sign_at = stamp
        else:
            self.stirred |= change > least
            if change > max(_LEAST_DRIFT, _OVER_NOISE * self._noise):
                self.still_since = stamp
            return
        self.patch, self.stirred, self.still_since = Patch(pixels, place), True, stamp

    def _is_sign(self, match: Match, least: float) -> bool:
        now, then = match.cells, self.patch.cells
        if match.shift > _SHAKE:
            return True
        if 1 - match.likeness < least:
            return False
        eyes = 1 - correlation(now[:_EYE_ROWS], then[:_EYE_ROWS])
        rest = 1 - correlation(now[_EYE_ROWS:], then[_EYE_ROWS:])
        ninths = sorted(1 - c for c in map(correlation, blocks(now, 3), blocks(then, 3)))
        all_over = ninths[2] > max(least, 0.25 * (1 - match.likeness))
        return all_over or eyes > max(_LEAST_BLINK, 4 * rest)


class Watches:
    """A watch on each face that could become the driver."""

    def __init__(self) -> None:
        self._watches: list[Watch] = []

    def look(self, pixels: Pixels, place: Place, stamp: int) -> Watch:
        """Show a frame to the watch on the face at `place`, or start one, and return the watch."""
        watch = next((w for w in self._watches if w.patch.place.is_like(place, 0.75)), None)
        if watch:
            watch.look(pixels, place, stamp)
        else:
            watch = Watch(pixels, place, stamp)
        self._watches = [watch, *(w for w in self._watches if w is not watch)][:_MAX_WATCHES]
        return watch

    def release(self, place: Place, stamp: int) -> bool:
        """Stop watching the face that is there. True if it has just shown life."""
        there = [watch for watch in self._watches if watch.patch.place.is_like(place)]
        self._watches = [watch for watch in self._watches if watch not in there]
        return any(watch.alive and watch.looked == stamp for watch in there)


class Occupant:
    """What is known of the face in the driver's seat: how it looks, and whether it is alive.

    Once the seat has held a living face, only that face or another living one is admitted.
    """

    def __init__(self) -> None:
        self.has_lived = False  # some tracked face has shown life
        self._wary = False  # a tracked face turned out to be a picture
        self._watch: Watch | None = None
        self._others = Watches()
        self._scene: Scene | None = None
        self._scene_taken = self._scene_compared = self._frozen = 0
        self._place: Place | None = None

    def meet(self, pixels: Pixels, place: Place, stamp: int) -> None:
        """A track starts, on a face that was admitted."""
        self._watch = Watch(pixels, place, stamp)
        self._watch.stirred = self._others.release(place, stamp)
        self.has_lived |= self._watch.stirred

    def note(self, pixels: Pixels, place: Place, stamp: int) -> None:
        """The face was followed to this place."""
        watch, self._place = self._watch, place
        if watch is None:
            return
        if stamp - watch.looked >= (_LATER_LOOKS if watch.stirred else _FIRST_LOOKS):
            watch.look(pixels, place, stamp)
            self.has_lived |= watch.stirred
        if self._scene is None or stamp - self._scene_taken >= _SCENE_INTERVAL:
            before, self._scene, self._scene_taken = self._scene, Scene(pixels, place), stamp
            if before and np.array_equal(before.cells, self._scene.cells):
                self._frozen = stamp  # a frozen camera says nothing of the face

    def is_covered(self, pixels: Pixels, place: Place) -> bool:
        """Whether something blank is where the face was. Any oval can hold the landmarks."""
        face = self._watch.patch if self._watch else None
        return face is not None and Patch(pixels, place).contrast < _BLANK * face.contrast

    def seems_picture(self, stamp: int) -> bool:
        """Whether the tracked face has shown no life for so long that a living one is preferred."""
        watched = stamp - self._watch.begun if self._watch else 0
        return not self.has_lived and watched >= _BESIDE_THE_LIVING

    def is_motionless(self, stamp: int) -> bool:
        """Whether it has been still for so long that any better placed face is preferred."""
        return not self.has_lived and self._still_for(stamp) >= _BESIDE_THE_LIVING

    def is_picture(self, stamp: int) -> bool:
        """Whether it has been still for so long that it should be dropped."""
        stirred = self._watch is not None and self._watch.stirred
        still_for = min(self._still_for(stamp), stamp - self._frozen)
        return still_for > (_AFTER_LIFE if stirred else _FROM_THE_START)

    def dismiss(self) -> None:
        self._watch, self._wary = None, True

    def admits(self, pixels: Pixels, place: Place, stamp: int) -> bool:
        """Whether a face in the seat may take up a track that was lost."""
        if not (self.has_lived or self._wary):
            return True
        return self._was_only_covered(pixels, place) or self.shows_life(pixels, place, stamp)

    def shows_life(self, pixels: Pixels, place: Place, stamp: int) -> bool:
        """Whether a face other than the tracked one shows a sign of life."""
        return self._others.look(pixels, place, stamp).alive

    def is_worth_watching(self, pixels: Pixels, place: Place, stamp: int) -> bool:
        """False for another face that has been a picture so far."""
        watch = self._others.look(pixels, place, stamp)
        return not self.has_lived or stamp - watch.still_since < _BESIDE_THE_LIVING

    def has_new_scene(self, pixels: Pixels, stamp: int) -> bool:
        """Whether the camera was moved since the face was last followed."""
        if self._scene is None or stamp - max(self._scene_compared, self._scene_taken) < SECOND:
            return False
        self._scene_compared = stamp
        return self._scene.is_other_than(Scene(pixels))

    def _was_only_covered(self, pixels: Pixels, place: Place) -> bool:
        """Whether this is the same face, just where it was lost."""
        if self._watch is None or self._place is None or not self._place.is_like(place, 0.75):
            return False
        match = self._watch.patch.find(pixels, self._place, _IN_PLACE)
        return match.likeness >= _RESEMBLES

    def _still_for(self, stamp: int) -> int:
        return stamp - self._watch.still_since if self._watch else 0
