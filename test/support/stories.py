"""Synthetic driver stories, played to the driver monitor as a runner would."""

from math import nan

from gaze_dynamics.core.records import (
    ControlMode,
    FrontStatus,
    GazeBasis,
    GazeZone,
    Posture,
    TakeoverRequest,
    VehicleState,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.stamps import TickGrid, nanoseconds, seconds
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.stage import DriverMonitor

RATES = 10, 30, 60


def gaze(stamp, name, **fields):
    """`name` is a zone, why it is unknown, `eyes_lowered`, or `hidden` eyes in a head at front."""
    if name == "eyes_lowered":
        name, fields = "lap", {"reason": ZoneReason.EYES_LOWERED, "basis": GazeBasis.HEAD} | fields
    if name == "hidden":
        name, fields = "front", {"basis": GazeBasis.HEAD} | fields
    if name.upper() in ZoneReason.__members__:
        posture = fields.get("posture", Posture.UNKNOWN)
        return GazeZone(stamp=stamp, reason=ZoneReason[name.upper()], posture=posture)
    seen = {"reason": ZoneReason.OBSERVED, "basis": GazeBasis.EYES, "front": FrontStatus.CONFIRMED}
    return GazeZone(stamp=stamp, zone=Zone[name.upper()], **seen | fields)


class Story:
    """It opens with `opening_s` on the road. `state` and `readiness` are the last ones given."""

    def __init__(
        self, rate=30, *, opening_s=4, cameras=(), side="left", model=None, eye="", **parameters
    ):
        self.monitor = DriverMonitor(StateParameters(**parameters), cameras, side, model, eye)
        self.rate, self.t = rate, 100.0
        self.speed, self.mode = None, ControlMode.MANUAL
        self.controls = {}  # further fields of the vehicle's state
        self.states, self.readinesses, self.responses = [], [], []
        self._ticks = TickGrid()
        self.look("front", opening_s)

    @property
    def state(self):
        return self.states[-1]

    @property
    def readiness(self):
        return self.readinesses[-1]

    def look(self, name, duration_s, *, mouth=nan, lids=nan, context=None, **fields):
        """With `name` None no zone comes. `context` makes further records from each stamp."""
        fields = {"mouth_opening": mouth, "eye_opening": lids} | fields
        for _ in range(round(duration_s * self.rate)):
            stamp = nanoseconds(self.t)
            for now in self._ticks.before(stamp):
                self.keep(self.monitor.tick(now))
            records = list(context(stamp)) if context else []
            if self.speed is not None:
                signals = {"speed": self.speed, "control_mode": self.mode} | self.controls
                records.append(VehicleState(stamp=stamp, **signals))
            for record in [*records, gaze(stamp, name, **fields)] if name else records:
                self.keep(self.monitor.step(record))
            self.t += 1 / self.rate
        return self

    def request(self, budget_s=nan, active=True):
        request = TakeoverRequest(stamp=nanoseconds(self.t), active=active, time_budget=budget_s)
        self.keep(self.monitor.step(request))
        return self

    def repeat(self, times, *looks):
        for name, duration_s in looks * times:
            self.look(name, duration_s)
        return self

    def keep(self, records):
        if records:
            state, readiness, *responses = records
            self.responses += responses
            assert state.stamp == readiness.stamp
            self.states.append(state)
            self.readinesses.append(readiness)

    def mark(self):
        """Forget the output so far; `first` counts from here."""
        self.start, self.states, self.readinesses = self.t, [], []
        return self

    def first(self, reason):
        """Seconds from the mark to the first state with this reason, or None."""
        stamps = (state.stamp for state in self.states if reason in state.reasons)
        return next((seconds(stamp) - self.start for stamp in stamps), None)

    def seen(self, field):
        """The successive values of a field since the mark."""
        records = self.states if hasattr(self.state, field) else self.readinesses
        values = [getattr(record, field) for record in records]
        values = [getattr(value, "label", value) for value in values]
        return [value for i, value in enumerate(values) if not i or value != values[i - 1]]
