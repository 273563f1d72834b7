"""`Monitor`: the whole graph behind one call, for a program that has its own frames."""

import warnings
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from math import isinf, nan
from typing import Any, TypeVar

from numpy.typing import NDArray

from gaze_dynamics.context.vehicle.grip import TorqueGrip
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import (
    Action,
    Belt,
    Command,
    ControlMode,
    DriverState,
    Face,
    Frame,
    GazeZone,
    Grip,
    LaneState,
    Maneuver,
    Record,
    SecondaryTask,
    TakeoverReadiness,
    TakeoverRequest,
    TakeoverResponse,
    TurnSignal,
    VehicleState,
)
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.core.stamps import JUMP, MAX_SECONDS, InputClock, nanoseconds, seconds
from gaze_dynamics.io.media.images import picture_of
from gaze_dynamics.io.messages.camera_info import model_on, read_camera_info
from gaze_dynamics.pipeline.config import Settings, load_config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.offline import OfflineRunner
from gaze_dynamics.pipeline.stages.driver_state import (
    DRIVER_STATE,
    TAKEOVER_READINESS,
    TAKEOVER_RESPONSE,
)
from gaze_dynamics.pipeline.stages.lane import LANE
from gaze_dynamics.pipeline.stages.maneuver_predictor import MANEUVER
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.task_classifier import SECONDARY_TASK
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import COMMAND, TAKEOVER_REQUEST, Topic, camera_topics

AnyChoice = TypeVar("AnyChoice", bound=Choice)
_STOPPED_AFTER = 3


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The newest answer of each kind. One that has not been given yet says unknown, with stamp 0.

    The fields are those of the messages in docs/nodes.md: angles are in radians, and
    stamps in nanoseconds.
    """

    face: Face  # from the camera that sees the driver best
    zone: GazeZone
    state: DriverState
    readiness: TakeoverReadiness
    maneuver: Maneuver
    task: SecondaryTask
    lane: LaneState
    takeover: TakeoverResponse  # it stays after the takeover has ended


_SNAPSHOT_TOPICS = (
    DRIVER_FACE,
    GAZE_ZONE,
    DRIVER_STATE,
    TAKEOVER_READINESS,
    MANEUVER,
    SECONDARY_TASK,
    LANE,
    TAKEOVER_RESPONSE,
)


class Monitor:
    """Watches one drive, frame by frame, in the calling thread. It needs no ROS.

    `config` is a settings file, a dict with the same keys, or nothing. Every `t` is in seconds on
    one clock of your choice, and calls come in the order of their times. Bad input raises
    `InputError` and changes nothing, so the next call works.
    """

    def __init__(self, config: Settings = None) -> None:
        self.config = config = load_config(config)
        self._cameras = {name: camera_topics(config, name) for name in config.videos}
        images = [image for image, _ in self._cameras.values()]
        self._clocks = {
            name: InputClock(f"camera {name}", warnings.warn, image.time_offset_s)
            for name, (image, _) in self._cameras.items()
        }
        self._calibrations = {
            name: read_camera_info(video.camera_info, video.topic).intrinsics()
            for name, video in config.videos.items()
            if video.camera_info
        }
        self._latest = _unknown_answers()
        self._frames: dict[str, tuple[int, int]] = {}  # each camera's newest stamp and interval
        self._left_out = 0  # frames in a row
        self._torque_grip = TorqueGrip(config.vehicle)
        self._stages = build_stages(downstream(build_graph(config), images), config)
        self._runner = OfflineRunner(self._stages, self._keep)
        for note in (note for spec in self._stages for note in spec.declaration.notes(config)):
            warnings.warn(note, stacklevel=2)

    def process(self, image: NDArray[Any], t: float, camera: str | None = None) -> Snapshot:
        """Take a frame that was captured at `t`, and return the answers as they now stand.

        `image` is BGR (height, width, 3) or grey (height, width), of 8 or 16 bits. `camera` names
        one of the settings' cameras, by default the first; `road` and `eye` are the other two.
        A frame whose time repeats, or is up to 1 s early, is left out. From the third such frame
        in a row the answers are unknown, since the clock has stopped.
        """
        camera = next(iter(self._cameras)) if camera is None else camera
        if camera not in self._cameras:
            raise InputError(f"no camera {camera!r} among {', '.join(self._cameras)}")
        pixels, (images, intrinsics) = picture_of(image), self._cameras[camera]
        stamp = self._clocks[camera].admit(_stamp(t), 0)
        if stamp is None:
            self._left_out += 1
            if self._left_out >= _STOPPED_AFTER:
                self._forget_answers()
            return self.now
        previous, _ = self._frames.get(camera, (stamp, 0))
        self._frames[camera], self._left_out = (stamp, stamp - previous), 0
        if stamp < previous:  # the clock has jumped back
            self._forget_answers()
        if model := self._calibrations.pop(camera, None):
            self._runner.push(intrinsics, replace(model_on(images.name, model), stamp=stamp))
        self._runner.push(images, Frame(stamp=stamp, frame_id=camera, pixels=pixels))
        return self.now

    def set_vehicle(
        self,
        t: float,
        *,
        speed: float = nan,
        steering_wheel_angle: float = nan,
        turn_signal: str = "unknown",
        control_mode: str = "unknown",
        steering_torque: float = nan,
        hands_on: bool | None = None,
        accelerator: float = nan,
        brake: float = nan,
        belt: str = "unknown",
    ) -> None:
        """Take the vehicle's state at `t`. It holds for 1 s, and what is left out is unknown.

        `speed` is in m/s, forward positive, and `steering_wheel_angle` in radians, left positive.
        `turn_signal` is `off`, `left` or `right`, and `control_mode` is `manual` or `automated`.
        `steering_torque` is the driver's, in N m, and stands in for a missing `hands_on`. The
        pedals go from 0 to 1, and `belt` is `open` or `fastened`.
        """
        grips = {None: Grip.UNKNOWN, False: Grip.HANDS_OFF, True: Grip.HANDS_ON}
        if not isinstance(hands_on, Hashable) or hands_on not in grips:
            raise InputError(f"hands_on is {hands_on!r}, not True, False or None")
        state = VehicleState(
            stamp=_stamp(t),
            speed=_number("speed", speed),
            steering_wheel_angle=_number("steering_wheel_angle", steering_wheel_angle),
            turn_signal=_choice("turn_signal", TurnSignal, turn_signal),
            control_mode=_choice("control_mode", ControlMode, control_mode),
            steering_torque=_number("steering_torque", steering_torque),
            grip=grips[hands_on],
            accelerator=_pedal("accelerator", accelerator),
            brake=_pedal("brake", brake),
            belt=_choice("belt", Belt, belt),
        )
        # Only frames and `wait` move the clock, so a bus that runs ahead times no camera out.
        self._runner.deliver(VEHICLE_STATE, self._torque_grip.complete(state))

    def request_takeover(self, t: float, time_budget: float | None = None) -> None:
        """Ask the driver at `t` to take over, within `time_budget` seconds if there is a limit.

        `now.takeover` follows their response from the next frame on. The request stands until you
        withdraw it, even once the driver is in control, and asking again meanwhile changes nothing.
        """
        budget_s = nan if time_budget is None else _number("time_budget", time_budget)
        if budget_s < 0:
            raise InputError(f"time_budget cannot be {budget_s}")
        request = TakeoverRequest(stamp=_stamp(t), active=True, time_budget=budget_s)
        self._runner.deliver(TAKEOVER_REQUEST, request)

    def withdraw_request(self, t: float) -> None:
        self._runner.deliver(TAKEOVER_REQUEST, TakeoverRequest(stamp=_stamp(t), active=False))

    def new_driver(self, t: float) -> None:
        """Forget what was learned about the driver, since someone else has taken the seat."""
        self._command(t, Action.NEW_DRIVER)

    def learn_front(self, t: float) -> None:
        """Learn the direction of the road again."""
        self._command(t, Action.LEARN_FRONT)

    def acknowledge(self, t: float) -> None:
        """The driver has acknowledged a drowsiness warning."""
        self._command(t, Action.ACKNOWLEDGE)

    def _command(self, t: float, action: Action) -> None:
        self._runner.deliver(COMMAND, Command(stamp=_stamp(t), action=action))

    def wait(self, t: float) -> Snapshot:
        """Let time pass until `t` with no frame. Call it when a camera fails to deliver."""
        self._runner.tick_before(_stamp(t))
        return self.now

    @property
    def now(self) -> Snapshot:
        """The latest answers. Reading them does not advance time."""
        return Snapshot(*self._latest.values())

    def problems(self) -> list[str]:
        """What is wrong with the setup, such as a mount that disagrees with the usual gaze."""
        found = [problem for stage in self._stages.values() for problem in stage.problems()]
        return found + list(self._timing_problems())

    def _timing_problems(self) -> Iterator[str]:
        if self._left_out >= _STOPPED_AFTER:
            yield f"the last {self._left_out} frames were left out, because `t` did not advance"
        newest = max((stamp for stamp, _ in self._frames.values()), default=0)
        timeout_s = self.config.driver_state.timeout_s
        for camera, (stamp, interval) in self._frames.items():
            if newest - stamp > JUMP:
                yield f"camera {camera} is {seconds(newest - stamp):.1f} s behind another camera"
            if seconds(interval) > timeout_s:
                yield (
                    f"camera {camera}: its last frames were {seconds(interval):.1f} s apart, and "
                    f"the timeout is {timeout_s} s; `t` must be in seconds"
                )

    def _forget_answers(self) -> None:
        """An alert stands until the driver ends it."""
        alert = self._latest[DRIVER_STATE.name].alert
        self._latest = _unknown_answers()
        self._latest[DRIVER_STATE.name].alert = alert

    def _keep(self, topic: Topic, record: Record) -> None:
        if topic.name in self._latest:
            self._latest[topic.name] = record


def _unknown_answers() -> dict[str, Any]:
    return {topic.name: topic.record(stamp=0) for topic in _SNAPSHOT_TOPICS}


def _number(name: str, value: float) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, not {value!r}") from None
    if isinf(number):
        raise InputError(f"{name} cannot be {number}")
    return number


def _pedal(name: str, value: float) -> float:
    if (travel := _number(name, value)) < 0 or travel > 1:
        raise InputError(f"{name} must be from 0 to 1, and is {travel}")
    return travel


def _stamp(t: float) -> int:
    if not abs(t := _number("t", t)) < MAX_SECONDS:
        raise InputError(f"t must be in seconds, within {MAX_SECONDS} of zero, and is {t}")
    return nanoseconds(t)


def _choice(name: str, choices: type[AnyChoice], value: str | AnyChoice) -> AnyChoice:
    found = value if isinstance(value, choices) else choices.__members__.get(str(value).upper())
    if found is None:
        raise InputError(f"{name} is {value!r}, not one of {', '.join(c.label for c in choices)}")
    return found
