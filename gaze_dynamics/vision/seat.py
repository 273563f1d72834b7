"""Which of the faces in a cabin is the driver's."""

from collections.abc import Mapping, Sequence
from math import dist, inf
from typing import NamedTuple

from pydantic import model_validator

from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.stamps import SECOND

# With no region set, this share of the image on the passenger's side starts no track.
_PASSENGER_SHARE = 0.3
# A face this much smaller than another in the seat is 2.5 times as far: outside, or in the back.
_BACKGROUND_SIZE = 0.4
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


class Seat:
    """Ranks the faces in one camera's images, and remembers where the other people sit.

    The driver is on the image's right, as a camera sees a left-hand-drive cabin from the front.
    """

    def __init__(self, width: int, height: int, region: SeatRegion | None) -> None:
        self._width, self._height = width, height
        self._region = region
        self._others: list[tuple[Place, int]] = []
        self._driver: tuple[Place, int] | None = None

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
        """The places that could be the driver's, likeliest first. A still may show one anywhere.

        `places` says of each whether it is surely a face.
        """
        self._others = [(place, seen) for place, seen in self._others if stamp - seen < _MEMORY]
        driver = self._driver[0] if self._driver and stamp - self._driver[1] < _MEMORY else None
        seated = [place for place in places if self.holds(place)]
        inside = [
            place
            for place in seated
            if not self._on_passenger_side(place) or (driver and driver.overlaps(place))
        ]
        sizes = [place.size for place in inside if places[place]]
        least = _BACKGROUND_SIZE * max([*sizes, driver.size if driver else 0.0])
        ranked = []
        for place in sorted(seated if still else inside, key=self._driver_sidedness, reverse=True):
            if self._is_someone_else(place, driver):
                self._note_other(place, stamp)
            elif place.size >= least:
                ranked.append(place)
            elif driver:
                self._note_other(place, stamp)
        return ranked

    def in_driver_half(self, place: Place) -> bool:
        return self._driver_sidedness(place) >= 0.5

    def outranks(self, place: Place, other: Place) -> bool:
        return self._driver_sidedness(place) > self._driver_sidedness(other)

    def note_driver(self, driver: Place, stamp: int, beside: Sequence[Place] = ()) -> None:
        """Learn where the driver is, and that faces on the far side are someone else's."""
        self._driver = driver, stamp
        if self._others:
            self._others = [entry for entry in self._others if not _same_face(entry[0], driver)]
        for place in beside:
            if self.outranks(driver, place) and not place.overlaps(driver):
                self._note_other(place, stamp)

    def _is_someone_else(self, place: Place, driver: Place | None) -> bool:
        to_driver = dist(place[:2], driver[:2]) if driver else inf
        return any(
            _same_face(place, other) and dist(place[:2], other[:2]) < to_driver
            for other, _ in self._others
        )

    def _note_other(self, place: Place, stamp: int) -> None:
        kept = [entry for entry in self._others if not entry[0].overlaps(place)]
        self._others = [*kept[1 - _MAX_OTHERS :], (place, stamp)]

    def _driver_sidedness(self, place: Place) -> float:
        """From 0 at the passenger's edge of the image to 1 at the driver's."""
        return place.x / self._width

    def _on_passenger_side(self, place: Place) -> bool:
        return self._region is None and self._driver_sidedness(place) < _PASSENGER_SHARE


def _same_face(a: Place, b: Place) -> bool:
    return a.overlaps(b) and min(a.size, b.size) > 0.6 * max(a.size, b.size)
