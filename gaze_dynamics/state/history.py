"""The state of all rules that depend on the past. A jump in time or a new driver resets it."""

from math import inf

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import GazeZone
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.distraction import (
    AttentionBuffer,
    LapLooks,
    LongGlance,
    TaskHold,
    TimeSharing,
)
from gaze_dynamics.state.drowsiness import Closure, DrowsinessSigns, LoweredEyes, Yawns
from gaze_dynamics.state.other_inputs import EyeInput
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import NO_FACE, Absence, Sample, Sight
from gaze_dynamics.state.takeover import Activities, Scanning


class History:
    """Holds the rules of sensing.py, drowsiness.py, distraction.py and takeover.py."""

    def __init__(
        self, parameters: StateParameters, drive_side: DriveSide, shut_below: float, start: int
    ) -> None:
        self.time = start
        self.sight = Sight(parameters)
        self.absence = Absence(parameters)
        self.yawns = Yawns(parameters)
        self.closure = Closure(parameters)
        self.lowered = LoweredEyes(parameters)
        self.hidden_before_lowered = 0  # how long the eyes were hidden before they were lowered
        self.drowsiness = DrowsinessSigns(parameters)
        self.glance = LongGlance(parameters)
        self.time_sharing = TimeSharing(parameters)
        self.buffer = AttentionBuffer(parameters)
        self.lap = LapLooks(parameters)
        self.eye = EyeInput(parameters, shut_below)
        self.task = TaskHold(parameters)
        self.scanning = Scanning(parameters, drive_side)
        self.activities = Activities(parameters, start)
        self.waking_until: float = -inf
        # When the hands were last known, or could not be. Infinite until a body stage is heard.
        self.hands_seen_at: float = inf
        self._waking = nanoseconds(parameters.waking_s)

    def tune(self, parameters: StateParameters) -> None:
        self._waking = nanoseconds(parameters.waking_s)
        sensing = self.sight, self.absence, self.eye
        drowsiness = self.yawns, self.closure, self.lowered, self.drowsiness
        distraction = self.glance, self.time_sharing, self.buffer, self.lap, self.task
        for rule in (*sensing, *drowsiness, *distraction, self.scanning, self.activities):
            rule.tune(parameters)

    def advance(self, sample: Sample, zone: GazeZone, now: int) -> None:
        """Advance every rule to `now`. `sample`, made from `zone`, held since the last call.

        The order matters, because a rule reads what earlier rules have computed in the same step:

        1. `sight` comes before `lowered`, whose start records how long the eyes had been hidden.
        2. `yawns` comes before `closure`, `lowered` and `drowsiness`, as a yawn excuses shut eyes.
        3. `closure` comes before `drowsiness` and `activities`, which read `finished_blink`, a
           value that lasts for one step. It also comes before `glance` and `buffer`, which treat a
           long closure differently from a blink.
        4. `glance` comes before `time_sharing`, `buffer`, `lap`, `task`, `scanning` and
           `activities`, which read the current look away. Its `growth` also lasts for one step.
        5. `absence` comes before `glance`, for which a posture counts only if a driver was seen.
           It reads the blink of the step before.
        """
        elapsed = now - self.time
        if elapsed <= 0:
            return
        self.time = now
        closure, glance, yawns = self.closure, self.glance, self.yawns
        self.sight.advance(sample, elapsed)
        self.absence.advance(sample, elapsed, closure.finished_blink)
        if sample.turned and not (self.absence.met or self.absence.glimpsed):
            sample = NO_FACE  # it may be a coat on the seat of a parked car
        if zone.hand or (sample.loss and self.hands_seen_at < inf):
            self.hands_seen_at = now
        opening = zone.eye_opening
        yawns.advance(zone, sample.shut, elapsed, now)
        closure.advance(sample, elapsed, yawns.excuses, opening)
        if sample.shut or sample.lowered or self.lowered.duration:
            if not self.lowered.duration:
                self.hidden_before_lowered = self.sight.eyes_hidden
            self.lowered.advance(sample, elapsed, yawns.excuses, opening)
        self.drowsiness.advance(sample, elapsed, opening, closure, yawns)
        glance.advance(sample, elapsed, closure.long)
        self.time_sharing.advance(sample, glance, now)
        self.buffer.advance(sample, elapsed, glance, closure.long)
        self.lap.advance(glance, now)
        self.task.advance(sample, elapsed, glance, now)
        self.scanning.advance(sample, elapsed, glance, now)
        if closure.findings and not reasons.SLEEP.isdisjoint(closure.findings):
            self.waking_until = now + self._waking
        self.activities.advance(sample, zone.since_life, closure.finished_blink > 0, glance, now)

    def findings(self) -> list[str]:
        """The reasons that the sleep, drowsiness and gaze rules currently give."""
        found = [*self.closure.findings, *self.drowsiness.findings]
        if reasons.ASLEEP not in found:
            found += self.lowered.findings
        elif reasons.UNRESPONSIVE in self.lowered.findings:
            found.append(reasons.UNRESPONSIVE)
        if self.glance.too_long:
            found.append(reasons.LONG_DISTRACTION)
        if self.time_sharing.too_much:
            found.append(reasons.SHORT_DISTRACTION)
        if self.buffer.empty:
            found.append(reasons.BUFFER_EMPTY)
        if self.lap.repeated:
            found.append(reasons.REPEATED_LAP_LOOKS)
        if self.lap.looking:
            found.append(reasons.LOOKING_AT_LAP)
        return found
