"""Which of the faces in a cabin is the driver's."""

from collections.abc import Mapping, Sequence
from math import dist, inf
from typing import NamedTuple

from pydantic import model_validator

from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.stamps import SECOND, seconds

# Shares of the image's width, from the passenger's side.
_PASSENGER_SHARE = 0.3  # with no region set, no track starts here
_DRIVER_PART = 0.45  # a face beyond this is seldom a front passenger's
# A face's size against another's.
_BACKGROUND_SIZE = 0.4  # 2.5 times as far: outside, or in the back
_BEHIND_SIZE = 0.65  # a row further back, if the other is in the driver's part
_FAR_BEHIND_SIZE = 0.5  # a row further back, wherever the other is
# A face's size against the image's longer side.
_BACK_ROW_SIZE, _FRONT_ROW_SIZE = 0.125, 0.18
_SEAT_REACH = 0.9  # face sizes, sideways from where the driver sits
_USUAL_S, _RECENT_S = 60.0, 1.0  # time constants
_MEMORY = 20 * SECOND
_MAX_OTHERS = 16


class SeatRegion(Parameters):
    """Where the centre of the driver's face can be, as shares of the image's width and height."""

    left: float = parameter(0.0, "Left edge", low=0.0, high=1.0)
    top: float = parameter(0.0, "Top edge", low=0.0, high=1.0)
    right: float = parameter(1.0, "Right edge", low=0.0, high=1.0)
    bottom: float = parameter(1.0, "Bottom edge", low=0.0, high=1.0)

    @model_validator(mode="after")
    def _has_area(self) -> "SeatRegion":
        if self.left >= self.right or self.top >= self.bottom:
            raise ValueError("left must be less than right, and top less than bottom")
        return self

    def mirrored(self) -> "SeatRegion":
        return self.model_copy(update={"left": 1 - self.right, "right": 1 - self.left})


class Place(NamedTuple):
    """A face's centre and size in pixels."""

    x: float
    y: float
    size: float

    def overlaps(self, other: "Place") -> bool:
        reach = 0.3 * (self.size + other.size)
        return abs(self.x - other.x) < reach and abs(self.y - other.y) < reach

    def is_like(self, other: "Place", least_size: float = 0.6) -> bool:
        """Whether one face could be in both places: they overlap, and are of much the same size."""
        small, large = sorted((self.size, other.size))
        return self.overlaps(other) and small > least_size * large

    def toward(self, other: "Place", share: float) -> "Place":
        """Return the place that lies this share, from 0 to 1, of the way to `other`."""
        x, y, size = self
        return Place(
            x + share * (other.x - x), y + share * (other.y - y), size + share * (other.size - size)
        )


class Seat:
    """Ranks the faces in one camera's images, and learns where the driver and the others sit.

    The driver is on the image's right, as a camera sees a left-hand-drive cabin from the front.
    Where the driver sits is kept however long they are away.
    """

    def __init__(self, width: int, height: int, region: SeatRegion | None) -> None:
        self._width, self._height = width, height
        self._region = region
        self._others: list[tuple[Place, int]] = []
        self._nearest = 0.0, 0  # the size of the largest face of late, in any seat, and when
        self._usual: Place | None = None
        self._recent: Place | None = None
        self._former: Place | None = None
        self._noted, self._observed_s = 0, 0.0

    def holds(self, place: Place) -> bool:
        """Whether a face that is already tracked may be followed to this place."""
        region = self._region
        return region is None or (
            region.left <= min(max(place.x / self._width, 0.0), 1.0) <= region.right
            and region.top <= min(max(place.y / self._height, 0.0), 1.0) <= region.bottom
        )

    def candidates(
        self, places: Mapping[Place, bool], stamp: int, *, still: bool = False
    ) -> list[Place]:
        """The places that could be the driver's, likeliest first.

        `places` maps each place to whether it is surely a face. In a `still`, the driver may be
        anywhere in the seat region.
        """
        self._others = [(place, seen) for place, seen in self._others if stamp - seen < _MEMORY]
        seated = [place for place in places if self.holds(place)]
        largest = max((place.size for place in seated if places[place]), default=0.0)
        if largest >= self._nearest[0] or stamp - self._nearest[1] > _MEMORY:
            self._nearest = largest, stamp
        inside = [place for place in seated if self.may_start(place)]
        faces = [place for place in inside if places[place]]
        least = _BACKGROUND_SIZE * max((face.size for face in faces), default=0.0)
        ranked = []
        for place in seated if still else inside:
            if self._is_someone_else(place):
                self._note_other(place, stamp)
            elif place.size >= least:
                ranked.append(place)
        return sorted(ranked, key=lambda p: (any(self._is_behind(p, f) for f in faces), -p.x))

    def in_driver_part(self, place: Place) -> bool:
        return self._region is not None or place.x >= _DRIVER_PART * self._width

    def outranks(self, place: Place, other: Place) -> bool:
        """Whether a face at `place` is likelier the driver's than the one that is at `other`."""
        if self._is_behind(other, place) and self._share(other) < _BACK_ROW_SIZE:
            return True
        background = place.size < _BACKGROUND_SIZE * other.size
        return place.x > other.x and not (background or self._is_behind(place, other))

    def could_replace(self, place: Place, picture: Place) -> bool:
        """Whether this could be the driver, if the face that is followed proves to be a picture."""
        return (
            self.holds(place) and self.in_driver_part(place) and not self._is_behind(place, picture)
        )

    def is_known(self, place: Place) -> bool:
        """Whether this is just where the driver was lately, and of that size."""
        return self._recent is not None and place.is_like(self._recent, 0.75)

    def note_driver(self, driver: Place, stamp: int, beside: Sequence[Place] = ()) -> None:
        """Learn where the driver is, and that faces on the far side are someone else's."""
        elapsed_s = min(max(seconds(stamp - self._noted), 0.001), _RECENT_S)
        self._noted, self._observed_s = stamp, min(self._observed_s + elapsed_s, _USUAL_S)
        self._usual = (self._usual or driver).toward(driver, elapsed_s / self._observed_s)
        self._recent = (self._recent or driver).toward(driver, elapsed_s / _RECENT_S)
        if self._others and driver.overlaps(self._usual):
            self._others = [entry for entry in self._others if not entry[0].is_like(driver)]
        for place in beside:
            if self.outranks(driver, place) and not place.overlaps(driver):
                self._note_other(place, stamp)

    def change_driver(self) -> None:
        """Another face has won the track. In case that is wrong, remember a plausible old seat."""
        usual = self._usual
        likely = usual and self.in_driver_part(usual) and self._share(usual) >= _BACK_ROW_SIZE
        former = self._former or (usual if likely else None)
        self.forget()
        self._former = former

    def forget(self) -> None:
        self._usual = self._recent = self._former = None
        self._others, self._observed_s, self._nearest = [], 0.0, (0.0, 0)

    def may_start(self, place: Place) -> bool:
        """Whether a face that is found here could be the driver's."""
        usual = self._usual
        if not self.holds(place):
            return False
        if usual and usual.is_like(place, _BEHIND_SIZE):
            return True
        if self._region is None and place.x < _PASSENGER_SHARE * self._width:
            return False
        if usual is None:
            if self._region is not None or self._share(place) >= _BACK_ROW_SIZE:
                return True
            return self.in_driver_part(place) and place.size >= _FAR_BEHIND_SIZE * self._nearest[0]
        lately = [
            seat for seat in (self._recent, self._former) if seat and self.in_driver_part(seat)
        ]
        return self.outranks(place, usual) or any(self._sits_at(place, s) for s in (usual, *lately))

    def _sits_at(self, place: Place, seat: Place) -> bool:
        """Drivers differ in height, so only the side and the distance count."""
        in_front = place.size >= _BEHIND_SIZE * seat.size or self._share(place) >= _FRONT_ROW_SIZE
        in_line = self._region is not None or abs(place.x - seat.x) < _SEAT_REACH * seat.size
        return in_front and in_line

    def _is_behind(self, place: Place, other: Place) -> bool:
        return self.in_driver_part(other) and place.size < _BEHIND_SIZE * other.size

    def _is_someone_else(self, place: Place) -> bool:
        if self._former and place.is_like(self._former):
            return False
        to_driver = dist(place[:2], self._usual[:2]) if self._usual else inf
        return any(
            place.is_like(other) and dist(place[:2], other[:2]) < to_driver
            for other, _ in self._others
        )

    def _note_other(self, place: Place, stamp: int) -> None:
        kept = [entry for entry in self._others if not entry[0].overlaps(place)]
        self._others = [*kept[1 - _MAX_OTHERS :], (place, stamp)]

    def _share(self, place: Place) -> float:
        return place.size / max(self._width, self._height)
