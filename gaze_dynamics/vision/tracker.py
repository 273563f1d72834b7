"""Following the driver's face from frame to frame."""

from collections.abc import Sequence
from itertools import cycle, islice

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.vision.crop import Crop
from gaze_dynamics.vision.detector import Detection, close_views, wide_views
from gaze_dynamics.vision.face_parameters import FaceParameters
from gaze_dynamics.vision.finder import FaceFinder, Sighting
from gaze_dynamics.vision.mirror import mirror_sighting
from gaze_dynamics.vision.seat import Seat, SeatRegion

_NEARBY_VIEW = 3.0  # face sizes: the view in which a face that was just lost is sought first
_NEARBY_TIME = SECOND
_DOUBT_TIME = 3 * SECOND  # a track this long in doubt may be a headrest, and must start afresh
_CLOSE_VIEWS_PER_FRAME = 4
_DRIVER_HALF_PATIENCE = 3  # a face in that half of the image is seldom a passenger's


class DriverTracker:
    """The driver in a stream of images of one size, whose stamps go forward.

    The networks are not symmetric. So a right-hand-drive cabin is tracked in its mirror image,
    where it is a left-hand-drive one, and only the answer is mirrored back.
    """

    def __init__(
        self,
        finder: FaceFinder,
        parameters: FaceParameters,
        shape: Sequence[int],
        drive_side: DriveSide,
        region: SeatRegion | None,
    ) -> None:
        self.shape = height, width = tuple(shape[:2])
        self._finder = finder
        self._mirrored = drive_side == "right"
        self._seat = Seat(width, height, region.mirrored() if region and self._mirrored else region)
        self._wide_views, self._close_views = wide_views(width, height), close_views(width, height)
        self._wide_turns, self._close_turns = cycle(self._wide_views), cycle(self._close_views)
        self._check_interval = None if region else nanoseconds(parameters.seat_check_interval_s)
        self._checked = self._seen = self._sure = 0
        self._last: Sighting | None = None

    def track(self, pixels: Pixels, stamp: int) -> Sighting | None:
        pixels = self._as_left_hand(pixels)
        driver = self._follow(pixels, stamp)
        if driver is None:
            self._checked = stamp
            close = list(islice(self._close_turns, _CLOSE_VIEWS_PER_FRAME))
            driver = self._search(pixels, stamp, close, still=False)
        elif self._check_is_due(driver, stamp):
            self._checked = stamp
            driver = self._check_seat(pixels, stamp, driver)
        if driver:
            self._seat.note_driver(driver.place, stamp)
            self._last, self._seen = driver, stamp
            if driver.sure:
                self._sure = stamp
        return self._as_true(driver)

    def still(self, pixels: Pixels) -> Sighting | None:
        pixels = self._as_left_hand(pixels)
        return self._as_true(self._search(pixels, 0, self._close_views, still=True))

    def _as_left_hand(self, pixels: Pixels) -> Pixels:
        return pixels[:, ::-1] if self._mirrored else pixels

    def _as_true(self, driver: Sighting | None) -> Sighting | None:
        return mirror_sighting(driver, self.shape[1]) if driver and self._mirrored else driver

    def _follow(self, pixels: Pixels, stamp: int) -> Sighting | None:
        last, finder = self._last, self._finder
        if last is None or stamp - self._seen > _NEARBY_TIME or stamp - self._sure > _DOUBT_TIME:
            return None
        driver = None if last.landmarks is None else finder.follow(pixels, last.crop)
        if driver is None:
            x, y, size = last.place
            for detection in finder.detect(pixels, [Crop(x, y, _NEARBY_VIEW * size)]):
                if detection.place.overlaps(last.place):
                    driver = finder.confirm(pixels, detection, new=False)
                    break
        return driver if driver and self._seat.holds(driver.place) else None

    def _search(
        self, pixels: Pixels, stamp: int, close: Sequence[Crop], *, still: bool
    ) -> Sighting | None:
        wide = self._finder.detect(pixels, self._wide_views)
        if driver := self._choose(pixels, stamp, wide, still=still):
            return driver
        # So many views find much clutter, and parts of the faces that the wide views saw whole.
        small = [
            face
            for face in self._finder.detect(pixels, close)
            if face.sure and not any(face.place.overlaps(f.place) for f in wide)
        ]
        return self._choose(pixels, stamp, small, still=still)

    def _choose(
        self, pixels: Pixels, stamp: int, faces: Sequence[Detection], *, still: bool
    ) -> Sighting | None:
        found = {face.place: face for face in faces}
        for place in self._seat.candidates({f.place: f.sure for f in faces}, stamp, still=still):
            if driver := self._finder.confirm(pixels, found[place], new=True):
                self._seat.note_driver(driver.place, stamp, list(found))
                return driver
        return None

    def _check_is_due(self, tracked: Sighting, stamp: int) -> bool:
        if self._check_interval is None:
            return False
        patience = _DRIVER_HALF_PATIENCE if self._seat.in_driver_half(tracked.place) else 1
        return stamp - self._checked >= patience * self._check_interval

    def _check_seat(self, pixels: Pixels, stamp: int, tracked: Sighting) -> Sighting:
        """Look for other people. One further toward the driver's side takes over the track."""
        faces = self._finder.detect(pixels, [next(self._wide_turns)])
        others = {face.place: face for face in faces if not face.place.overlaps(tracked.place)}
        driver = tracked
        for place in self._seat.candidates({p: f.sure for p, f in others.items()}, stamp):
            if self._seat.outranks(place, tracked.place):
                rival = self._finder.confirm(pixels, others[place], new=True)
                if rival and rival.landmarks is not None:
                    driver = rival
                    break
        self._seat.note_driver(driver.place, stamp, [tracked.place, *others])
        return driver
