"""The order and timing of the prompts."""

from collections import deque
from collections.abc import Sequence

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import DriveSide, Parameters, parameter
from gaze_dynamics.core.records import Face, Tracking, Zone
from gaze_dynamics.zones.guided.checks import UnsafeCalibrationError
from gaze_dynamics.zones.guided.stares import Stare

TARGETS = {
    Zone.FRONT: "the road, far ahead",
    Zone.LEFT: "the left mirror",
    Zone.RIGHT: "the right mirror",
    Zone.REARVIEW: "the rear-view mirror",
    Zone.SPEEDOMETER: "the speedometer",
    Zone.CENTER_STACK: "the screen or radio in the middle",
    Zone.RIGHT_WINDSHIELD: "the road through the right of the windshield",
    Zone.LEFT_WINDSHIELD: "the road through the left of the windshield",
    Zone.LEFT_SHOULDER: "the blind spot over your left shoulder",
    Zone.RIGHT_SHOULDER: "the blind spot over your right shoulder",
    Zone.LAP: "your lap",
}
_USUAL = (
    Zone.LEFT,
    Zone.REARVIEW,
    Zone.SPEEDOMETER,
    Zone.RIGHT,
    Zone.CENTER_STACK,
    Zone.RIGHT_WINDSHIELD,
)
TRIES = 3
_LONGEST_HOLDS = 2.5  # a slow camera gets this much longer to collect its frames


class Pace(Parameters):
    reaction_s: float = parameter(
        2.0, "Time to read a prompt and turn; its frames are not used", unit="s", low=0, high=30
    )
    hold_s: float = parameter(2.0, "Time for which a look is held", unit="s", low=0.1, high=30)
    lead_s: float = parameter(
        5.0, "Time from the first sight of a face to the first prompt", unit="s", low=0, high=600
    )
    wait_s: float = parameter(60.0, "Longest wait for a face", unit="s", low=0.1, high=3600)


def prompted_zones(names: Sequence[str], drive_side: DriveSide) -> list[Zone]:
    """The zones besides `front`: those named, or the usual six."""
    known = {zone.label: zone for zone in TARGETS}
    for name in names:
        if name not in known:
            raise InputError(f"{name!r} is not a zone to look at; use {', '.join(known)}")
    usual = _USUAL if drive_side == "left" else [zone.mirrored for zone in _USUAL]
    zones: list[Zone] = [
        zone for zone in dict.fromkeys([known[n] for n in names] or usual) if zone != Zone.FRONT
    ]
    if not zones:
        raise InputError("name at least one zone besides `front`")
    return zones


class Guide:
    """Asks for each zone twice, and for the road before, between and after the two rounds.

    Times are seconds on any steady clock.
    """

    def __init__(self, zones: Sequence[Zone], pace: Pace, now_s: float) -> None:
        self.stares: list[Stare] = []
        self._pace = pace
        # The second round comes from the other side, as the head lags behind the eyes.
        self._queue = deque([Zone.FRONT, *zones, Zone.FRONT, *reversed(zones), Zone.FRONT])
        self._stare: Stare | None = None
        self._since_s = now_s
        self._tries = 0
        self._filmed = self._met = False

    @property
    def done(self) -> bool:
        return not self._queue

    def see(self, face: Face, now_s: float) -> None:
        """Take a face. It joins the current stare once the driver has had time to react."""
        self._filmed = True
        if not self._met and face.tracking == Tracking.MESH:
            self._met, self._since_s = True, now_s
        if self._stare and now_s - self._since_s >= self._pace.reaction_s:
            self._stare.add(face)

    def advance(self, now_s: float) -> str:
        """What to tell the driver now, if anything."""
        pace, stare, elapsed_s = self._pace, self._stare, now_s - self._since_s
        if not self._met and elapsed_s >= pace.wait_s:
            cause = "no face was seen in the driver's seat" if self._filmed else "no picture came"
            raise UnsafeCalibrationError(f"{cause} in {pace.wait_s:g} s")
        if self.done or not self._met:
            return ""
        if stare is None:
            return self._prompt(now_s) if elapsed_s >= pace.lead_s else ""
        holds = (elapsed_s - pace.reaction_s) / pace.hold_s
        if holds < 1 or ((fault := stare.fault()) and holds < _LONGEST_HOLDS):
            return ""
        self._tries += 1
        if fault and self._tries < TRIES:
            return f"Again, as {fault}. {self._prompt(now_s)}"
        self._close(stare, fault)
        return self._prompt(now_s) if self._queue else "Done."

    def _close(self, stare: Stare, fault: str) -> None:
        self.stares.append(stare)
        self._queue.popleft()
        self._stare, self._tries = None, 0
        if fault and stare.zone == Zone.FRONT:
            raise UnsafeCalibrationError(f"at `front`, {fault}")
        if fault and stare.zone in self._queue:
            self._queue.remove(stare.zone)

    def _prompt(self, now_s: float) -> str:
        self._stare, self._since_s = Stare(self._queue[0]), now_s
        return f"Look at {TARGETS[self._stare.zone].upper()} ({len(self._queue) - 1} more)"
