"""Follows the driver's response to a takeover request, until they are in control or it is over."""

from dataclasses import replace
from math import inf, isnan, nan

from gaze_dynamics.core.records import Progress, TakeoverResponse, Zone
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.state.controls import Controls
from gaze_dynamics.state.takeover import Scanning

LONGEST_TAKEOVER_S = 300.0
_NO_TIME_LEFT_S = 0.001
_MIRRORS = frozenset({Zone.LEFT, Zone.RIGHT, Zone.REARVIEW})
# A planner withdraws its request when it sees the driver take control. The vehicle's report of that
# travels on another topic, and may reach us a little later.
_IN_FLIGHT = nanoseconds(0.5)


class Takeover:
    """One takeover. Times are in nanoseconds, and the durations in `so_far` are in seconds."""

    def __init__(self, requested: int, condition: str, budget_s: float, bound_s: float) -> None:
        """Without a budget, the driver is late once they take longer than `bound_s`."""
        if budget_s < 0:  # as "no limit", the most urgent takeovers would set the fitted bound
            budget_s = _NO_TIME_LEFT_S
        budget_s = budget_s if 0 < budget_s < inf else nan
        self.requested = requested
        self.withdrawn: float = inf
        self._unable_at: float = -inf
        self._due_s = bound_s if isnan(budget_s) else budget_s
        self.so_far = TakeoverResponse(
            stamp=requested,
            requested=Stamp(requested),
            progress=Progress.REQUESTED,
            condition=condition,
            elapsed=0.0,
            time_budget=budget_s,
        )

    def name_vehicle(self, zone: Zone) -> None:
        """The first zone in which `look_next` names a vehicle is the one that the driver is due."""
        self.so_far.vehicle_zone = self.so_far.vehicle_zone or zone

    def advance(self, scanning: Scanning, controls: Controls, now: int, able: bool) -> None:
        """Note what the driver has done by `now`, and end the takeover if it is over.

        Manual control counts only if the driver is `able` to drive. Automation that gives up on a
        sleeper reports the same mode, and that is no takeover.
        """
        so_far = self.so_far
        last = self.requested + nanoseconds(LONGEST_TAKEOVER_S)
        until = min(now, self.withdrawn, last)
        in_control = able and controls.manual_since < min(self.withdrawn + _IN_FLIGHT, last)
        if in_control:
            until = min(max(controls.manual_since, self._unable_at), last)
        elif not able:
            self._unable_at = now
        if look := scanning.look(self.requested, settled=not in_control):
            self._note_look(*look, until)
        if isnan(so_far.hands_on) and controls.hands_on_since <= until:
            so_far.hands_on = self._since_request(controls.hands_on_since)
        so_far.elapsed = self._since_request(until)
        so_far.progress = Progress.IN_CONTROL if in_control else self._progress()
        so_far.ended = (
            in_control or now >= self.withdrawn + _IN_FLIGHT or so_far.elapsed >= LONGEST_TAKEOVER_S
        )

    def response(self, stamp: int) -> TakeoverResponse:
        return replace(self.so_far, stamp=stamp)

    def _note_look(self, zone: Zone, began: int, until: float) -> None:
        so_far, after_s = self.so_far, self._since_request(began)
        if began > max(until, self.requested):
            return
        if zone is Zone.FRONT and isnan(so_far.first_road_glance):
            so_far.first_road_glance = after_s
        if zone in _MIRRORS and isnan(so_far.first_mirror_glance):
            so_far.first_mirror_glance = after_s
        if zone is so_far.vehicle_zone and isnan(so_far.first_vehicle_glance):
            so_far.first_vehicle_glance = after_s

    def _progress(self) -> Progress:
        so_far = self.so_far
        if so_far.elapsed > self._due_s:
            return Progress.NO_RESPONSE
        steps = (
            (Progress.HANDS_ON, so_far.hands_on),
            (Progress.LOOKED_AT_VEHICLE, so_far.first_vehicle_glance),
            (Progress.LOOKED_AT_MIRROR, so_far.first_mirror_glance),
            (Progress.LOOKED_AT_ROAD, so_far.first_road_glance),
        )
        return next((step for step, after_s in steps if not isnan(after_s)), Progress.REQUESTED)

    def _since_request(self, stamp: float) -> float:
        return seconds(max(int(stamp) - self.requested, 0))


class Takeovers:
    """The planner's request, and the takeovers that it starts, until each is reported as ended."""

    def __init__(self) -> None:
        self.current: Takeover | None = None
        self._is_requested = False
        self._cut_short: list[TakeoverResponse] = []  # those that ended between two reports

    def request(self, takeover: Takeover, now: int) -> None:
        """Begin `takeover`, unless the request already stands."""
        if not self._is_requested:
            self.cut_short(now)
            self.current, self._is_requested = takeover, True

    def withdraw(self, stamp: int) -> None:
        if self.current and self._is_requested:
            self.current.withdrawn = stamp
        self._is_requested = False

    def cut_short(self, now: int) -> None:
        if takeover := self.current:
            takeover.so_far.ended, self.current = True, None
            self._cut_short.append(takeover.response(now))

    def responses(self, stamp: int) -> list[TakeoverResponse]:
        """What is to be reported now. A takeover that has ended is given once."""
        responses, self._cut_short = self._cut_short, []
        if takeover := self.current:
            responses.append(takeover.response(stamp))
            if takeover.so_far.ended:
                self.current = None
        return responses
