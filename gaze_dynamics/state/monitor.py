"""The driver monitor."""

from collections.abc import Sequence

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import DriverState, Record, TakeoverReadiness
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.takeover_time import TakeoverModel


class DriverMonitor(Stage):
    def __init__(
        self,
        parameters: StateParameters,
        cameras: Sequence[str] = (),
        drive_side: DriveSide = "left",
        takeover_model: TakeoverModel | None = None,
    ) -> None:
        self._parameters = parameters

    def step(self, record: Record) -> Sequence[Record]:
        return ()

    def tick(self, now: int) -> Sequence[Record]:
        return DriverState(stamp=now), TakeoverReadiness(stamp=now)
