"""The road camera's lens and mount: from pixels to the working image, and from a lane to metres."""

from functools import lru_cache
from math import atan, copysign, cos, isfinite, nan, radians, sin, sqrt, tan
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.lane.model import BEND, COLUMN, HORIZON, LEFT, RATE, RIGHT, LaneModel
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.roll import Roll
from gaze_dynamics.core.lens import bent_rays
from gaze_dynamics.core.records import Intrinsics
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels

_WORKING_AREA = 640 * 360
_LONGEST_SIDE = 1280
_ANY_PITCH = radians(25)  # the pitch allowed when none is configured
_PITCH_TOLERANCE = radians(4)  # tolerance for braking, load, slopes and a rough measurement
_YAW_TOLERANCE = radians(12)  # tolerance for the vehicle's heading, and for an unconfigured yaw
_LANE_WIDTHS_M = 2.3, 5.0
_ANY_LANE_WIDTHS = 1.2, 4.6  # camera heights: a lorry's cab to a sports car's windscreen
_TWO_LANES_M = 5.8
_OFF_MIDDLE = 0.17, 0.36  # of the width of two lanes, for a camera that keeps to one of them
_SHARP_BEND = 1 / 100  # 1/m; vehicles cut such a bend, so their place in it says nothing
_LEARNED_S = 2.0
_MEMORY_S = 60.0
_PLACE_MEMORY_S = 600.0  # longer than most road works, where a driver keeps to one side
_PLACE_HALF_WEIGHT_S = 20.0  # an offset that has lasted this long is applied at half weight
_USUAL_OFFSET_M = 0.25  # a driver may normally keep this far from the lane's middle
_MAX_UNCERTAINTY_M = 0.2
# Sharp bends are widened for a lorry's rear wheels: by its length squared over twice the radius.
_GENTLE_BEND = 1 / 200  # 1/m
_WIDENING_M2 = 10.0**2 / 2
_MAX_WIDENING_M = 1.2
_MIN_SPEED = 5.0  # m/s; a slower vehicle may stand at any angle to the lane


class Lens(NamedTuple):
    """The size of the working image, and its pinhole model with square pixels.

    Every frame is resized to about 640 x 360 pixels and undistorted, so that the lane code can use
    fixed lengths in pixels.
    """

    size: tuple[int, int]
    focal: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()  # of the camera's own image

    @classmethod
    def of(cls, pixels: Pixels, calibrated: Intrinsics | None, field_of_view_deg: float) -> "Lens":
        """Build the lens of a frame from its calibration, or else from the field of view."""
        height, width = pixels.shape[:2]
        distortion: tuple[float, ...] = ()
        if calibrated:
            distortion = calibrated.distortion
            across, down = calibrated.width / calibrated.fx, calibrated.height / calibrated.fy
            centre = calibrated.cx / calibrated.width, calibrated.cy / calibrated.height
        else:
            across = 2 * tan(radians(field_of_view_deg) / 2)
            down, centre = across * height / width, (0.5, 0.5)
        focal = min(sqrt(_WORKING_AREA / (across * down)), _LONGEST_SIDE / max(across, down))
        size = max(round(focal * across), 1), max(round(focal * down), 1)
        return cls(size, focal, centre[0] * size[0], centre[1] * size[1], distortion)

    def working_image(self, pixels: Pixels) -> Pixels:
        image = cv2.resize(pixels, self.size, interpolation=cv2.INTER_LINEAR)
        if self.distortion:
            image = cv2.remap(
                image, *_straightening(self), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
            )
        return np.asarray(image, np.uint8)


@lru_cache(maxsize=2)
def _straightening(lens: Lens) -> tuple[Floats, Floats]:
    """Return the `cv2.remap` maps that undistort the working image."""
    centre = lens.cx, lens.cy
    rays = (np.dstack(np.meshgrid(*map(np.arange, lens.size))) - centre) / lens.focal
    places = np.nan_to_num(bent_rays(rays, lens.distortion) * lens.focal + centre)
    places = places.clip(0, max(lens.size))
    return places[..., 0].astype(np.float32), places[..., 1].astype(np.float32)


class Pose(NamedTuple):
    """The middle of the front axle in its lane, in the units and signs of `LaneState`."""

    offset: float
    heading: float
    lateral_speed: float
    width: float
    curvature: float


class RoadCamera:
    """The camera's mount. Each part that is not configured is estimated from the lanes seen."""

    def __init__(self, parameters: LaneParameters, lens: Lens) -> None:
        self.lens = lens
        self._parameters = parameters
        self._height = _Average()
        self._yaw = _Average()
        self._roll = Roll()
        self._offset = _Average(_PLACE_MEMORY_S)  # of the camera, while the lane is kept
        self._was_centred = False  # rarely true of a camera that is mounted well to one side

    def lane_widths(self) -> tuple[float, float]:
        """The narrowest and the widest lane, in camera heights."""
        height = self._parameters.camera_height_m
        if height is None:
            return _ANY_LANE_WIDTHS
        return _LANE_WIDTHS_M[0] / height, _LANE_WIDTHS_M[1] / height

    def could_vanish_at(self, column: Any, horizon: Any) -> NDArray[np.bool_]:
        """Return whether the mount allows a vanishing point at each of these pixel positions."""
        lens, mount = self.lens, self._parameters
        pitch = np.arctan((lens.cy - horizon) / lens.focal)
        yaw = np.arctan((column - lens.cx) / lens.focal)
        pitch_tolerance = _ANY_PITCH if mount.camera_pitch_deg is None else _PITCH_TOLERANCE
        level = np.abs(pitch - radians(mount.camera_pitch_deg or 0)) < pitch_tolerance
        return np.asarray(
            level & (np.abs(yaw - radians(mount.camera_yaw_deg or 0)) < _YAW_TOLERANCE)
        )

    def could_see(self, lane: LaneModel) -> bool:
        """Return whether a lane's vanishing point and width are plausible for this mount."""
        narrowest, widest = self.lane_widths()
        ahead = self.could_vanish_at(lane.state[COLUMN], lane.state[HORIZON])
        return bool(ahead) and narrowest < lane.width < widest

    def accepts(self, found: LaneModel, searched_s: float) -> bool:
        """Decide whether to follow a newly found lane.

        A lane that is far too wide for the learned camera height is taken to be two lanes, and is
        rejected. Each rejection uses up `searched_s` of the learning time, so a wrong height cannot
        reject lanes forever. An accepted lane of implausible width resets the learned mount.
        """
        width = self.pose(found).width
        if width > _TWO_LANES_M and self._height.span_s > _LEARNED_S:
            self._height.span_s -= searched_s
            return False
        if not _LANE_WIDTHS_M[0] < width < _LANE_WIDTHS_M[1]:
            self._height, self._yaw = _Average(), _Average()
            self._offset = _Average(_PLACE_MEMORY_S)
        return True

    def may_be_two_lanes(self, lane: LaneModel) -> bool:
        """Whether the camera is placed as if in one half of this lane, and its height is unknown.

        From twice the height, two lanes without a divider give the very same picture as one.
        """
        if self._parameters.camera_height_m or self._height.span_s > _LEARNED_S:
            return False
        pose = self.pose(lane)
        in_one_half = _OFF_MIDDLE[0] < abs(pose.offset) / pose.width < _OFF_MIDDLE[1]
        return in_one_half and abs(pose.curvature) < _SHARP_BEND

    def learn_roll(self, image: Pixels, lane: LaneModel) -> None:
        """Update the roll from a working image, unless the road bends and so may be banked."""
        if abs(self.pose(lane).curvature) < _GENTLE_BEND:
            self._roll.look(image[: max(int(lane.state[HORIZON]), 0)])

    @property
    def uncertainty_m(self) -> float:
        """How much more of the mean offset may yet be attributed to the camera's position."""
        if self._parameters.camera_left_m is not None or self._was_centred:
            return 0.0
        return min(
            max(self._excess_offset() - self._left(), -_MAX_UNCERTAINTY_M), _MAX_UNCERTAINTY_M
        )

    def learn(self, lane: LaneModel, elapsed_s: float, speed: float) -> None:
        """Update the mount from a lane with both markings in view. `speed` is in m/s, or NaN."""
        pose = self.pose(lane)
        _, turn, _ = self._view(lane)
        self._height.add(self._implied_height(lane), elapsed_s)
        self._was_centred |= abs(pose.offset + self._left()) < _USUAL_OFFSET_M / 2
        keeping = abs(pose.lateral_speed) < self._parameters.min_drift_speed_mps
        if keeping and not speed < _MIN_SPEED:
            self._offset.add(pose.offset + self._left(), elapsed_s)
        if speed >= _MIN_SPEED:
            self._yaw.add(turn - atan(pose.lateral_speed / speed), elapsed_s)
        elif not isfinite(speed) and keeping:
            self._yaw.add(turn, elapsed_s)

    def pose(self, lane: LaneModel) -> Pose:
        """Convert a lane in image coordinates to the vehicle's pose in that lane."""
        mount = self._parameters
        pitch, turn, stretch = self._view(lane)
        height = mount.camera_height_m or self._height.value
        if not isfinite(height):
            height = self._implied_height(lane)
        yaw = self._yaw.value if mount.camera_yaw_deg is None else radians(mount.camera_yaw_deg)
        curvature = self._bend(lane) / height
        heading, scale, lever = turn - yaw, height * stretch, mount.camera_behind_axle_m
        # Places are measured where the image plane meets the road, behind a camera that looks down.
        left, right = self._places(lane)
        offset = scale * (left + right) / 2
        offset += height * tan(pitch) * sin(turn) - self._left()
        if isfinite(heading):
            offset += lever * sin(heading)
        return Pose(
            float(offset),
            float(heading - lever * curvature),
            float(scale * lane.state[RATE]),
            scale * (right - left),
            float(curvature),
        )

    def place_beyond(self, lane: LaneModel, side: int) -> float:
        """Return the place of the next lane's far marking, if that lane is equally wide."""
        places = self._places(lane)
        return tan(atan(2 * places[side] - places[1 - side]) - self._roll.angle)

    def _left(self) -> float:
        """Return how far the camera is left of the vehicle's middle, in metres.

        Unless it is configured, this is the part of the long-term offset that is too large to be
        the driver's preference.
        """
        if self._parameters.camera_left_m is not None:
            return self._parameters.camera_left_m
        span_s = self._offset.span_s
        return self._excess_offset() * span_s / (span_s + _PLACE_HALF_WEIGHT_S)

    def _excess_offset(self) -> float:
        usual = self._offset.value
        return usual - copysign(_USUAL_OFFSET_M, usual) if abs(usual) > _USUAL_OFFSET_M else 0.0

    def _implied_height(self, lane: LaneModel) -> float:
        """Return the camera height at which this lane would have its nominal width."""
        left, right = self._places(lane)
        nominal, heights = (
            self._parameters.nominal_lane_width_m,
            (right - left) * self._view(lane)[2],
        )
        sharpness = max(abs(self._bend(lane)) * heights / nominal - _GENTLE_BEND, 0.0)
        return (nominal + min(_WIDENING_M2 * sharpness, _MAX_WIDENING_M)) / heights

    def _places(self, lane: LaneModel) -> tuple[float, float]:
        """The places of the left and the right marking, as a level camera would see them."""
        roll = self._roll.angle
        return tan(atan(lane.state[LEFT]) + roll), tan(atan(lane.state[RIGHT]) + roll)

    def _bend(self, lane: LaneModel) -> float:
        """The lane's curvature, per camera height."""
        pitch, turn, _ = self._view(lane)
        return float(-2 * lane.state[BEND] * (cos(pitch) * cos(turn)) ** 3 / self.lens.focal**2)

    def _view(self, lane: LaneModel) -> tuple[float, float, float]:
        """Return the camera's pitch, its yaw against the lane, and the scale that they cause."""
        lens = self.lens
        pitch = atan((lens.cy - lane.state[HORIZON]) / lens.focal)
        turn = atan((lane.state[COLUMN] - lens.cx) * cos(pitch) / lens.focal)
        return pitch, turn, cos(turn) / cos(pitch)


class _Average:
    """A moving average that forgets values older than about `memory_s`. It starts as NaN."""

    def __init__(self, memory_s: float = _MEMORY_S) -> None:
        self._memory_s = memory_s
        self.value = nan
        self.span_s = 0.0

    def add(self, value: float, elapsed_s: float) -> None:
        first = not self.span_s
        self.span_s = min(self.span_s + elapsed_s, self._memory_s)
        self.value = value if first else self.value + (value - self.value) * elapsed_s / self.span_s
