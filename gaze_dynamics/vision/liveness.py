"""Telling a living face from a picture of one, which only shakes with the car."""

from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.occupant import Match, Patch, blocks, correlation
from gaze_dynamics.vision.face.seat import Place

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


class Watch:
    """The signs of life of one face: it moves, changes all over, or blinks.

    Something that passes in front of a picture changes only a part of it, and is no sign.
    """

    def __init__(self, pixels: Pixels, place: Place, stamp: int) -> None:
        self.patch = Patch(pixels, place)
        self.begun = self.still_since = self.looked = stamp
        self.stirred = False  # it has clearly changed, in whatever way
        self.alive = False  # the last look brought a sign, and not the first
        self._signed: int | None = None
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
            self._signed = None
        elif self._is_sign(match, least):
            self.alive = self._signed is not None and stamp - self._signed < _SIGN_LASTS
            self._signed = stamp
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
