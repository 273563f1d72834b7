"""The lane stage: a road camera's frame in, the vehicle's place in its lane out."""

from math import nan

from gaze_dynamics.context.lane.camera import Lens, Pose, RoadCamera
from gaze_dynamics.context.lane.model import LEFT, RIGHT
from gaze_dynamics.context.lane.paint import find_stripes
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.search import find_lane
from gaze_dynamics.context.lane.track import LaneTrack, Touch
from gaze_dynamics.core.freeze import FreezeDetector
from gaze_dynamics.core.lens import LensCalibration
from gaze_dynamics.core.records import Frame, Intrinsics, LaneState, VehicleState
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND, Order, StampOrder, seconds
from gaze_dynamics.core.timing import fresh

_MAX_GAP_S = 0.6  # after a longer gap between frames, the lane is searched for afresh
_SEARCH_INTERVAL = SECOND // 10  # a search costs several times as much as following
_CHECK_INTERVAL = SECOND
_SETTLING_S = 0.3  # a new track's lateral speed is unreliable until it is this old
_PAST_MARKING_M = 0.05  # hysteresis, so that driving astride a marking does not keep swapping lanes
_SPEED_TIMEOUT = SECOND
_FROZEN_AFTER_S = 0.5
_STANDING = 0.5  # m/s


class LaneStage(Stage):
    """Gives one `LaneState` for each `Frame`, whether or not a lane is in it."""

    def __init__(self, parameters: LaneParameters) -> None:
        self._parameters = parameters
        self._calibration = LensCalibration()
        self._vehicle: VehicleState | None = None
        self._order = StampOrder()
        self._shape: tuple[int, ...] = ()
        self._camera: RoadCamera | None = None
        self._track: LaneTrack | None = None
        self._touch = Touch(parameters)
        self._searched = 0
        self._freeze = FreezeDetector(_FROZEN_AFTER_S)

    def step(self, record: Frame | Intrinsics | VehicleState) -> list[LaneState]:
        if isinstance(record, Frame):
            return [self._read(record)]
        if isinstance(record, Intrinsics):
            self._calibration.take(record)
        else:
            self._vehicle = record
        return []

    def still(self, frame: Frame) -> LaneState:
        """Return the lane in a single picture, without using or changing the tracking state."""
        alone = LaneStage(self._parameters)
        alone._calibration = self._calibration
        return alone._read(frame)

    def problems(self) -> list[str]:
        problem = self._calibration.problem
        return [f"camera road: {problem}"] if problem else []

    def _read(self, frame: Frame) -> LaneState:
        stamp, previous = frame.stamp, self._order.newest
        if not frame.pixels.size:
            return LaneState(stamp=stamp, frame_id=frame.frame_id)
        order = self._order.check(stamp)
        if order is Order.JUMP:
            self._freeze = FreezeDetector(_FROZEN_AFTER_S)
        # An unchanging picture means a frozen camera, unless the car is standing still.
        if self._freeze.is_frozen(frame.pixels, stamp) and not abs(self._speed(stamp)) < _STANDING:
            self._track = None
            return LaneState(stamp=stamp, frame_id=frame.frame_id)
        camera = self._camera_of(frame.pixels)
        if order is not Order.LATE:
            elapsed_s = nan if previous is None else seconds(stamp - previous)
            self._observe(frame, camera, elapsed_s)
        if self._track is None or self._track.in_doubt:
            return LaneState(stamp=stamp, frame_id=frame.frame_id)
        pose = self._pose(self._track, camera)
        if order is not Order.LATE:
            self._touch.update(stamp, pose, camera.uncertainty_m)
        drift, time_to_crossing = self._touch.forecast(pose)
        return LaneState(
            stamp=stamp,
            frame_id=frame.frame_id,
            **pose._asdict(),
            left_marking=self._track.kind(LEFT),
            right_marking=self._track.kind(RIGHT),
            drift=drift,
            time_to_crossing=time_to_crossing,
            touching=self._touch.side,
            touched_at=self._touch.began,
        )

    def _camera_of(self, pixels: Pixels) -> RoadCamera:
        """Return the camera model. A new image size or calibration discards the learned mount."""
        lens = Lens.of(pixels, self._calibration.of(pixels), self._parameters.field_of_view_deg)
        if self._camera is None or (self._camera.lens, self._shape) != (lens, pixels.shape[:2]):
            self._camera, self._shape = RoadCamera(self._parameters, lens), pixels.shape[:2]
            self._track = None
        return self._camera

    def _observe(self, frame: Frame, camera: RoadCamera, elapsed_s: float) -> None:
        continuous = 0 < elapsed_s <= _MAX_GAP_S
        track = self._track if continuous else None
        interval = _CHECK_INTERVAL if track else _SEARCH_INTERVAL
        search = not continuous or frame.stamp - self._searched >= interval
        if not (track or search):
            return
        image = camera.lens.working_image(frame.pixels)
        top = min(max(int(track.model.top), 0), len(image) - 1) if track and not search else 0
        stripes = find_stripes(image, top)
        if track:
            track.follow(stripes, elapsed_s)
            if track.lost or not camera.could_see(track.model):
                track = None
            elif track.in_doubt:
                track.doubt(camera.may_be_two_lanes(track.model), elapsed_s)
            elif track.sees_both:
                camera.learn(track.model, elapsed_s, self._speed(frame.stamp))
        if search:
            self._searched = frame.stamp
            found = find_lane(stripes, camera)
            better = found and (track is None or track.is_bettered_by(found))
            if found and better and camera.accepts(found, seconds(interval)):
                track = LaneTrack(found, stripes, image.shape[1], self._parameters.coast_s)
                self._touch = Touch(self._parameters)
                camera.learn_roll(image, found)
                track.doubt(camera.may_be_two_lanes(found), 0.0)
            elif track:
                camera.learn_roll(image, track.model)
        self._track = track

    def _pose(self, track: LaneTrack, camera: RoadCamera) -> Pose:
        pose = camera.pose(track.model)
        if abs(pose.offset) > pose.width / 2 + _PAST_MARKING_M:
            side = LEFT if pose.offset > 0 else RIGHT
            track.cross(side, camera.place_beyond(track.model, side))
            self._touch.cross()
            pose = camera.pose(track.model)
        return pose if track.age_s >= _SETTLING_S else pose._replace(lateral_speed=nan)

    def _speed(self, stamp: int) -> float:
        vehicle = fresh(self._vehicle, stamp, _SPEED_TIMEOUT)
        return vehicle.speed if vehicle else nan
