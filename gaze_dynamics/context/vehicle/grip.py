"""Tells from the steering torque whether the driver holds the wheel."""

from math import exp, inf, isnan

from gaze_dynamics.context.vehicle.parameters import VehicleParameters
from gaze_dynamics.core.records import Grip, VehicleState
from gaze_dynamics.core.stamps import JUMP, nanoseconds

# A bump shakes a free wheel to and fro, while a hand pushes one way. So the torque is smoothed with
# its sign. It is first capped at twice the threshold, so that even a hard jolt must last 0.1 s.
_SMOOTHING = nanoseconds(0.15)
_CAP = 2


class TorqueGrip:
    """The hands are on from a firm torque, and off only once it has stayed slight for a while.

    A lasting torque between the two may be a resting hand. It keeps the hands on if they were on,
    and is otherwise unknown.
    """

    def __init__(self, parameters: VehicleParameters) -> None:
        self._on, self._off = parameters.hands_on_nm, parameters.hands_off_nm
        self._release = nanoseconds(parameters.hands_off_s)
        self.grip = Grip.UNKNOWN
        self._stamp: float = -inf
        self._smooth = 0.0
        self._slight = True
        self._since: float = inf  # when the torque last became slight, or stopped being so

    def complete(self, state: VehicleState) -> VehicleState:
        """Fill in the state's grip from its torque, unless it has one."""
        felt = self.hear(state.steering_torque, state.stamp)
        state.grip = state.grip or felt
        return state

    def hear(self, torque: float, stamp: int) -> Grip:
        """Take a torque in N m. After a gap of over a second, the grip is judged afresh."""
        if isnan(torque):
            return Grip.UNKNOWN
        if abs(stamp - self._stamp) > JUMP:
            self.grip, self._smooth, self._slight = Grip.UNKNOWN, 0.0, True
            self._stamp = self._since = stamp
        capped = min(max(torque, -_CAP * self._on), _CAP * self._on)
        self._smooth += (capped - self._smooth) * (
            1 - exp(min(self._stamp - stamp, 0) / _SMOOTHING)
        )
        self._stamp = max(self._stamp, stamp)
        if (slight := abs(self._smooth) < self._off) != self._slight:
            self._slight, self._since = slight, stamp
        if abs(self._smooth) >= self._on:
            self.grip = Grip.HANDS_ON
        elif stamp - self._since >= self._release:
            if slight:
                self.grip = Grip.HANDS_OFF
            elif self.grip is Grip.HANDS_OFF:
                self.grip = Grip.UNKNOWN
        return self.grip
