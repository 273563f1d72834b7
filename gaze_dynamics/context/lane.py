"""The lane stage: a road camera's frame in, the vehicle's place in its lane out."""

from gaze_dynamics.context.lane_parameters import LaneParameters
from gaze_dynamics.core.records import Frame, Intrinsics, LaneState, VehicleState
from gaze_dynamics.core.stage import Stage


class LaneStage(Stage):
    def __init__(self, parameters: LaneParameters) -> None:
        self._parameters = parameters

    def step(self, record: Frame | Intrinsics | VehicleState) -> list[LaneState]:
        return [self.still(record)] if isinstance(record, Frame) else []

    def still(self, frame: Frame) -> LaneState:
        return LaneState(stamp=frame.stamp, frame_id=frame.frame_id)
