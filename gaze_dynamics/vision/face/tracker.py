"""Follows the driver's face from frame to frame.

The face is followed from its last position, and searched for if that fails. seat.py ranks the faces
found, occupant.py rejects pictures of faces, and turn.py handles wide head turns. A "rival" is
another face that may be the real driver, and is watched for a while before it takes the track.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.vision.face.carry import Follower
from gaze_dynamics.vision.face.crop import Crop
from gaze_dynamics.vision.face.detector import Detection, close_views, wide_views
from gaze_dynamics.vision.face.finder import SURE_LOGIT, FaceFinder, Sighting
from gaze_dynamics.vision.face.occupant import Occupant
from gaze_dynamics.vision.face.parameters import FaceParameters
from gaze_dynamics.vision.face.seat import Place, Seat, SeatRegion
from gaze_dynamics.vision.face.turn import Turn

_MIDLINE = (
    *(0, 1, 2, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19),
    *(94, 151, 152, 164, 168, 175, 195, 197, 199, 200),
)
_FIRST_ON_LEFT = 248
# Each iris is its centre, then its rim toward the image's right, top, left and bottom.
_RIGHT_IRIS, _LEFT_IRIS_MIRRORED = (468, 469, 470, 471, 472), (473, 476, 475, 474, 477)

_NEARBY_VIEW = 3.0  # face sizes: the view in which a face that was just lost is sought first
_NEARBY_TIME = SECOND
# A track that has had low confidence for this long may be on a headrest, so search again.
_UNSURE_TIME = 3 * SECOND
# A face that shrinks below this ratio between two frames is someone else's, further back.
_SIZE_STEP = 0.7
_BLANK_LOGIT = 12.0  # a blank oval stays below these log odds
_CLOSE_VIEWS_PER_FRAME = 4
# The seat is checked this many times less often while a living face is on the driver's side of the
# image, where it is seldom a passenger's.
_DRIVER_PART_PATIENCE = 3
_RIVAL_INTERVAL, _RIVAL_TIME = SECOND // 5, 3 * SECOND
_NOTE_INTERVAL = SECOND // 10


def _twins() -> NDArray[np.int64]:
    """The mesh numbers its midline and right half first, then the left half in the same order."""
    right = [*(i for i in range(_FIRST_ON_LEFT) if i not in _MIDLINE), *_RIGHT_IRIS]
    left = [*range(_FIRST_ON_LEFT, _RIGHT_IRIS[0]), *_LEFT_IRIS_MIRRORED]
    twins = np.arange(len(_MIDLINE) + len(right) + len(left))
    twins[right], twins[left] = left, right
    return twins


TWINS = _twins()  # for each landmark, the same point on the face's other side


def mirror_sighting(seen: Sighting, image_width: int) -> Sighting:
    """The same face in the flipped image. Each landmark keeps its meaning."""
    edge, landmarks = image_width - 1, seen.landmarks
    if landmarks is not None:
        landmarks = landmarks.take(TWINS, axis=0)
        landmarks[:, 0] = edge - landmarks[:, 0]
    left, top, width, height = seen.box
    return seen._replace(
        place=seen.place._replace(x=edge - seen.place.x),
        box=(edge - left - width, top, width, height),
        pose=seen.pose._replace(azimuth=-seen.pose.azimuth, roll=-seen.pose.roll),
        crop=seen.crop._replace(x=edge - seen.crop.x, angle=-seen.crop.angle),
        landmarks=landmarks,
    )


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
        self._follower = Follower(finder, parameters.mesh_interval_s)
        self._mirrored = drive_side == "right"
        self._seat = Seat(width, height, region.mirrored() if region and self._mirrored else region)
        self._occupant, self._turn = Occupant(), Turn()
        self._wide_views, self._close_views = wide_views(width, height), close_views(width, height)
        self._wide_turns, self._close_turns = cycle(self._wide_views), cycle(self._close_views)
        self._check_interval = None if region else nanoseconds(parameters.seat_check_interval_s)
        self._checked = self._seen = self._sure = self._noted = 0
        self._last: Sighting | None = None
        self._unbroken = False  # the frame before showed the driver
        self._rival: Sighting | None = None
        self._rival_found = self._rival_seen = 0

    def track(self, pixels: Pixels, stamp: int) -> Sighting | None:
        """The driver in the next frame, or None. `stamp` is in nanoseconds."""
        pixels = self._as_left_hand(pixels)
        found = self._follow(pixels, stamp)
        if found is None:
            self._checked = stamp
            found = self._search(pixels, stamp)
        elif self._rival:
            found = self._watch_rival(pixels, stamp, found, self._rival)
        elif self._check_is_due(found, stamp):
            self._checked = stamp
            found = self._check_seat(pixels, stamp, found)
        driver = self._turn.judge(pixels, found, stamp)
        self._unbroken = driver is not None
        if driver:
            self._note(pixels, stamp, driver)
        return self._as_true(driver)

    def still(self, pixels: Pixels) -> Sighting | None:
        """The driver in a single picture, or None."""
        pixels = self._as_left_hand(pixels)
        for faces in self._detections(pixels, self._close_views):
            places = {face.place: face.sure for face in faces.values()}
            for place in self._seat.candidates(places, 0, still=True):
                if driver := self._finder.confirm(pixels, faces[place], new=True):
                    return self._as_true(driver)
        return None

    def _as_left_hand(self, pixels: Pixels) -> Pixels:
        return pixels[:, ::-1] if self._mirrored else pixels

    def _as_true(self, driver: Sighting | None) -> Sighting | None:
        return mirror_sighting(driver, self.shape[1]) if driver and self._mirrored else driver

    def _note(self, pixels: Pixels, stamp: int, driver: Sighting) -> None:
        self._last, self._seen = driver, stamp
        credible = driver.logit >= self._turn.least_logit
        if credible or driver.sure or driver.landmarks is None:
            self._sure = stamp
        if not credible:  # the landmarks may be on a hand or a cover
            return
        if abs(stamp - self._noted) >= _NOTE_INTERVAL:
            self._noted = stamp
            self._seat.note_driver(driver.place, stamp)
        self._occupant.note(pixels, driver.place, stamp)
        if self._occupant.is_picture(stamp):
            if not self._occupant.has_lived:
                self._seat.forget()
            self._occupant.dismiss()
            self._last, self._turn = None, Turn()

    def _follow(self, pixels: Pixels, stamp: int) -> Sighting | None:
        last = self._last
        if last is None or stamp - self._seen > _NEARBY_TIME or stamp - self._sure > _UNSURE_TIME:
            return None
        driver = None
        if self._unbroken and last.landmarks is not None:
            driver = self._follower.follow(pixels, last, stamp)
        if driver is None or self._turn.needs_detection(driver):
            driver = self._find_nearby(pixels, stamp, last.place)
        if driver is None or driver.place.size < _SIZE_STEP * last.place.size:
            return None
        if driver.logit < _BLANK_LOGIT and self._occupant.is_covered(pixels, driver.place):
            return None
        return driver if self._seat.holds(driver.place) else None

    def _find_nearby(self, pixels: Pixels, stamp: int, last: Place) -> Sighting | None:
        for face in self._finder.detect(pixels, [Crop(last.x, last.y, _NEARBY_VIEW * last.size)]):
            if face.place.overlaps(last):
                if self._unbroken or self._occupant.admits(pixels, face.place, stamp):
                    return self._finder.confirm(pixels, face, new=False)
                break
        return None

    def _detections(
        self, pixels: Pixels, close: Sequence[Crop]
    ) -> Iterator[dict[Place, Detection]]:
        """The faces in the wide views, and then, if the caller goes on, those in close ones."""
        wide = self._finder.detect(pixels, self._wide_views)
        yield {face.place: face for face in wide}
        # So many views find much clutter, and parts of the faces that the wide views saw whole.
        yield {
            face.place: face
            for face in self._finder.detect(pixels, close)
            if face.sure and not any(face.place.overlaps(f.place) for f in wide)
        }

    def _search(self, pixels: Pixels, stamp: int) -> Sighting | None:
        if self._occupant.has_new_scene(pixels, stamp):
            self._seat.forget()
            self._occupant, self._turn = Occupant(), Turn()
        seat, self._rival = self._seat, None
        close = list(islice(self._close_turns, _CLOSE_VIEWS_PER_FRAME))
        for faces in self._detections(pixels, close):
            for place in seat.candidates({p: face.sure for p, face in faces.items()}, stamp):
                if not self._occupant.admits(pixels, place, stamp):
                    continue
                least = self._turn.least_logit if seat.is_known(place) else SURE_LOGIT
                driver = self._finder.confirm(pixels, faces[place], new=True, least_logit=least)
                if driver:
                    self._sure, self._noted = stamp, 0
                    if not seat.is_known(driver.place):
                        self._turn = Turn()
                    self._occupant.meet(pixels, driver.place, stamp)
                    return self._settle_seat(pixels, stamp, driver, list(faces.values()))
        return None

    def _check_is_due(self, tracked: Sighting, stamp: int) -> bool:
        if self._check_interval is None:
            return False
        trusted = self._occupant.has_lived and self._seat.in_driver_part(tracked.place)
        patience = _DRIVER_PART_PATIENCE if trusted else 1
        return stamp - self._checked >= patience * self._check_interval

    def _check_seat(self, pixels: Pixels, stamp: int, tracked: Sighting) -> Sighting:
        faces = self._finder.detect(pixels, [next(self._wide_turns)])
        return self._settle_seat(pixels, stamp, tracked, faces)

    def _settle_seat(
        self, pixels: Pixels, stamp: int, tracked: Sighting, faces: Sequence[Detection]
    ) -> Sighting:
        """Learn who else is there, and start to watch one who might be the true driver."""
        others = [face for face in faces if not face.place.overlaps(tracked.place)]
        self._seat.note_driver(tracked.place, stamp, [face.place for face in others])
        for face in sorted(others, key=lambda face: -face.place.x):
            if self._is_rival(face.place, tracked.place) and self._occupant.is_worth_watching(
                pixels, face.place, stamp
            ):
                rival = self._finder.confirm(pixels, face, new=True)
                if rival and rival.landmarks is not None:
                    self._rival, self._rival_found, self._rival_seen = rival, stamp, stamp
                    break
        return tracked

    def _is_rival(self, place: Place, tracked: Place) -> bool:
        seat = self._seat
        if not self._occupant.has_lived and seat.could_replace(place, tracked):
            return True
        return seat.may_start(place) and seat.outranks(place, tracked)

    def _watch_rival(
        self, pixels: Pixels, stamp: int, tracked: Sighting, rival: Sighting
    ) -> Sighting:
        """Switch to the rival if it is better placed, or is alive while the tracked face is not."""
        if stamp - self._rival_seen < _RIVAL_INTERVAL:
            return tracked
        seat, occupant = self._seat, self._occupant
        seen = self._finder.follow(pixels, rival.crop)
        self._rival, self._rival_seen = None, stamp
        if seen is None or seen.place.overlaps(tracked.place):
            return tracked
        alive = occupant.shows_life(pixels, seen.place, stamp)
        if alive and occupant.seems_picture(stamp):
            seat.forget()
        elif (alive or occupant.is_motionless(stamp)) and seat.outranks(seen.place, tracked.place):
            seat.change_driver()
        else:
            if stamp - self._rival_found < _RIVAL_TIME and self._is_rival(
                seen.place, tracked.place
            ):
                self._rival = seen
            return tracked
        occupant.meet(pixels, seen.place, stamp)
        seat.note_driver(seen.place, stamp, [tracked.place])
        self._turn, self._sure = Turn(), stamp
        return seen
