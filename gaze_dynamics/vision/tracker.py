"""Following the driver's face from frame to frame."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.vision.crop import Crop
from gaze_dynamics.vision.detector import Detection, FaceDetector, close_views, wide_views
from gaze_dynamics.vision.face_parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.head_pose import HeadPose, fit_pose, profile_pose
from gaze_dynamics.vision.mesh import FaceMesh, outline
from gaze_dynamics.vision.seat import Place, Seat, SeatRegion

_CROP_MARGIN = 1.5
_NEARBY_VIEW = 3.0  # face sizes: the view in which a face that was just lost is sought first
_NEARBY_TIME = SECOND
_CLOSE_VIEWS_PER_FRAME = 4


class Sighting(NamedTuple):
    """A face with a pose. In full profile it has no landmarks."""

    place: Place
    box: tuple[float, float, float, float]
    pose: HeadPose
    landmarks: Floats | None
    crop: Crop  # where to look in the next frame


class FaceFinder:
    """The networks, and what they make of one image. It remembers nothing."""

    def __init__(self, weights: FaceWeights, parameters: FaceParameters) -> None:
        self.detect = FaceDetector(weights.detector, parameters.min_detection_score).detect
        self._mesh = FaceMesh(weights.mesh)
        self._max_fit_error = parameters.max_fit_error
        landmarks = self._mesh.warm_up()
        fit_pose(landmarks, self._max_fit_error)
        outline(landmarks)

    def follow(self, pixels: Pixels, crop: Crop) -> Sighting | None:
        landmarks = self._mesh.locate(pixels, crop)
        if landmarks is None or (pose := fit_pose(landmarks, self._max_fit_error)) is None:
            return None
        left, top, width, height, angle = outline(landmarks)
        x, y, size = left + width / 2, top + height / 2, max(width, height)
        crop = Crop(x, y, _CROP_MARGIN * size, angle)
        return Sighting(Place(x, y, size), (left, top, width, height), pose, landmarks, crop)

    def confirm(self, pixels: Pixels, detection: Detection) -> Sighting | None:
        """Landmarks for a detected face, or failing that its pose in profile."""
        if first := self.follow(pixels, detection.crop()):
            return self.follow(pixels, first.crop) or first
        x, y, size = detection.place
        if pose := profile_pose(detection.keypoints, size):
            box = (x - size / 2, y - size / 2, size, size)
            return Sighting(detection.place, box, pose, None, detection.crop())
        return None


class DriverTracker:
    """The driver in a stream of images of one size, whose stamps go forward."""

    def __init__(
        self,
        finder: FaceFinder,
        parameters: FaceParameters,
        shape: Sequence[int],
        drive_side: DriveSide,
        region: SeatRegion | None,
    ) -> None:
        height, width = shape[:2]
        self._finder = finder
        self._seat = Seat(width, height, drive_side, region)
        self._wide_views, self._close_views = wide_views(width, height), close_views(width, height)
        self._wide_turns, self._close_turns = cycle(self._wide_views), cycle(self._close_views)
        self._check_interval = None if region else nanoseconds(parameters.seat_check_interval_s)
        self._checked = self._seen = 0
        self._last: Sighting | None = None

    def track(self, pixels: Pixels, stamp: int) -> Sighting | None:
        driver = self._follow(pixels, stamp)
        if driver is None:
            self._checked = stamp
            close = list(islice(self._close_turns, _CLOSE_VIEWS_PER_FRAME))
            driver = self._search(pixels, stamp, close, still=False)
        elif self._check_interval is not None and stamp - self._checked >= self._check_interval:
            self._checked = stamp
            driver = self._check_seat(pixels, stamp, driver)
        if driver:
            self._seat.note_driver(driver.place, stamp)
            self._last, self._seen = driver, stamp
        return driver

    def still(self, pixels: Pixels) -> Sighting | None:
        return self._search(pixels, 0, self._close_views, still=True)

    def _follow(self, pixels: Pixels, stamp: int) -> Sighting | None:
        last, finder = self._last, self._finder
        if last is None or stamp - self._seen > _NEARBY_TIME:
            return None
        driver = None if last.landmarks is None else finder.follow(pixels, last.crop)
        if driver is None:
            x, y, size = last.place
            for detection in finder.detect(pixels, [Crop(x, y, _NEARBY_VIEW * size)]):
                if detection.place.overlaps(last.place):
                    driver = finder.confirm(pixels, detection)
                    break
        return driver if driver and self._seat.holds(driver.place) else None

    def _search(
        self, pixels: Pixels, stamp: int, close: Sequence[Crop], *, still: bool
    ) -> Sighting | None:
        for views in (self._wide_views, close):
            found = {face.place: face for face in self._finder.detect(pixels, views)}
            for place in self._seat.candidates(list(found), stamp, still=still):
                if driver := self._finder.confirm(pixels, found[place]):
                    self._seat.note_driver(driver.place, stamp, list(found))
                    return driver
        return None

    def _check_seat(self, pixels: Pixels, stamp: int, tracked: Sighting) -> Sighting:
        """Look for other people. One further toward the driver's side takes over the track."""
        faces = self._finder.detect(pixels, [next(self._wide_turns)])
        others = {face.place: face for face in faces if not face.place.overlaps(tracked.place)}
        driver = tracked
        for place in self._seat.candidates(list(others), stamp, still=False):
            if self._seat.outranks(place, tracked.place):
                rival = self._finder.confirm(pixels, others[place])
                if rival and rival.landmarks is not None:
                    driver = rival
                    break
        self._seat.note_driver(driver.place, stamp, [tracked.place, *others])
        return driver
