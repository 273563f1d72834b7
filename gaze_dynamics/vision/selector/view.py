"""What the perspective selector knows about one camera."""

from collections import deque
from dataclasses import replace
from math import acos, cos, exp, isfinite, nan, pi

from gaze_dynamics.core.geometry import direction, direction_angles, rotation, rotation_angles
from gaze_dynamics.core.mount import LearnedMount, Mount, camera_frame
from gaze_dynamics.core.records import EyeState, Face, Tracking
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import Order, StampOrder, nanoseconds, seconds

SMOOTHING_S = 0.15
EYES_BONUS = 0.1  # of two equally good head poses, prefer the one that comes with gaze
SIMULTANEOUS = nanoseconds(0.06)
MIN_ALIGNMENT_QUALITY = 0.2


def has_pose(face: Face) -> bool:
    angles = face.head_azimuth + face.head_elevation + face.head_roll
    sight = face.sight_azimuth + face.sight_elevation
    return face.tracking != Tracking.UNKNOWN and isfinite(angles + sight + face.quality)


def head_rotation(face: Face) -> Floats:
    """Return the head's pose as a 3x3 rotation, in the same frame as the face's angles."""
    return rotation(face.head_azimuth, face.head_elevation, face.head_roll)


def turned(face: Face, turn: Floats) -> Face:
    """A copy with the head and the gaze in another frame."""
    placed = replace(face)
    head = rotation_angles(turn @ head_rotation(face))
    placed.head_azimuth, placed.head_elevation, placed.head_roll = head
    gaze = nan, nan
    if isfinite(face.gaze_azimuth + face.gaze_elevation):
        gaze = direction_angles(turn @ direction(face.gaze_azimuth, face.gaze_elevation))
    placed.gaze_azimuth, placed.gaze_elevation = gaze
    return placed


class View:
    """One camera's recent faces in the cabin frame, and how its view of the head is developing."""

    def __init__(self, mount: Mount | None, frame: str) -> None:
        self._frame = frame
        self.to_cabin = mount.to_cabin() if mount else None
        self.learned = None if mount else LearnedMount()
        self.heard: int | None = None  # the selector's time at the last arrival
        self.period = 0
        self._order = StampOrder()
        self._recent: deque[Face] = deque(maxlen=16)
        self._quality = 0.0
        self._turn = nan  # between the head's direction and the camera
        self._turn_rate = 0.0

    @property
    def face(self) -> Face:
        return self._recent[-1]

    @property
    def grade(self) -> tuple[bool, bool, Tracking]:
        """Ranks before the score: a live picture, a pose in the common frame, then a mesh."""
        return not self.face.frozen, self.is_placed, self.face.tracking

    @property
    def is_placed(self) -> bool:
        return has_pose(self.face) and self.face.frame_id == self._frame

    def take(self, face: Face, may_stand_in: bool) -> bool:
        """Add this camera's next face. Return False if it came late.

        Until the mount is known, the pose is kept only if `may_stand_in`, and stays in the camera's
        own frame.
        """
        order = self._order.check(face.stamp)
        if order is Order.LATE:
            return False
        if order is Order.JUMP:
            self._recent.clear()
        placed = self._in_cabin(face, may_stand_in)
        self._follow(face, placed.quality + EYES_BONUS * (placed.eyes != EyeState.UNKNOWN))
        self._recent.append(placed)
        return True

    def score(self, lookahead_s: float) -> float:
        """The quality expected after `lookahead_s`. Turning 90 degrees from the camera costs 1."""
        return self._quality - lookahead_s * self._turn_rate / (pi / 2)

    def seen_at(self, stamp: int) -> Face | None:
        """The pose that this camera saw at about that moment."""
        face = min(self._recent, key=lambda face: abs(face.stamp - stamp))
        return face if abs(face.stamp - stamp) <= SIMULTANEOUS and has_pose(face) else None

    def align(self, face: Face, reference: "View") -> None:
        """Learn an unconfigured mount from what another camera saw at the same moment."""
        if self.learned is None or face.frozen or not has_pose(face):
            return
        other = reference.seen_at(face.stamp)
        if other is None or other.frame_id != self._frame:
            return
        if not face.tracking == other.tracking == Tracking.MESH:
            return
        weight = min(face.quality, other.quality)
        if weight >= MIN_ALIGNMENT_QUALITY:
            sight = rotation(face.sight_azimuth, face.sight_elevation)
            self.learned.add(head_rotation(other), sight @ head_rotation(face), weight)
            self.to_cabin = self.learned.to_cabin()

    def _in_cabin(self, face: Face, may_stand_in: bool) -> Face:
        to_cabin = self.to_cabin
        if not has_pose(face) or (to_cabin is None and not may_stand_in):
            return Face(
                stamp=face.stamp,
                frame_id=self._frame,
                camera=face.camera,
                frozen=face.frozen,
                since_life=face.since_life,
                occupant=face.occupant,
            )
        if to_cabin is None:
            return replace(face, frame_id=camera_frame(face.camera))
        if face.sight_azimuth or face.sight_elevation:
            to_cabin = to_cabin @ rotation(face.sight_azimuth, face.sight_elevation)
        placed = turned(face, to_cabin)
        placed.frame_id = self._frame
        return placed

    def _follow(self, face: Face, quality: float) -> None:
        meshed = face.tracking == Tracking.MESH and has_pose(face)
        turn = acos(cos(face.head_azimuth) * cos(face.head_elevation)) if meshed else nan
        if self._recent:
            elapsed = face.stamp - self.face.stamp
            # One long gap must not pass for a slow camera.
            self.period = min(elapsed, 2 * self.period) if self.period else elapsed
            blend = 1 - exp(-seconds(elapsed) / SMOOTHING_S)
            rate = (turn - self._turn) / seconds(elapsed)
            self._turn_rate += blend * ((rate if isfinite(rate) else 0.0) - self._turn_rate)
            self._quality += blend * (quality - self._quality)
        else:
            self._quality, self._turn_rate = quality, 0.0
        self._turn = turn
