"""From looks at named zones to a calibrated car. Live sessions and recordings both end here."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.vision.selector.stage import SelectorParameters
from gaze_dynamics.zones.guided.cabin import Cabin, CabinFitter, Confusion, front_of
from gaze_dynamics.zones.guided.checks import (
    UnsafeCalibrationError,
    agreeing_on_front,
    as_prompted,
    usable,
)
from gaze_dynamics.zones.guided.rig import find_mounts, in_cabin
from gaze_dynamics.zones.guided.stares import Stare

_CONFUSED = 0.2  # of a zone's held-out frames
_UNSAFE = 0.5


@dataclass(frozen=True)
class Car:
    mounts: dict[str, Mount]
    cabin: Cabin
    stares: list[Stare]  # those fitted, in the cabin frame
    confusion: Confusion

    def confused(self) -> list[tuple[Zone, Zone, float]]:
        """The zone looked at, another that it is often read as, and how often; worst first."""
        shares = (
            (zone, answer, frames / answers.total())
            for zone, answers in self.confusion.items()
            for answer, frames in answers.items()
            if answer != zone
        )
        return sorted((item for item in shares if item[2] >= _CONFUSED), key=lambda item: -item[2])


def fit_car(
    stares: Sequence[Stare], fitter: CabinFitter, selector: SelectorParameters, warn: Warn
) -> Car:
    """`stares` hold the face stages' records. Raises `UnsafeCalibrationError`."""
    seen = usable(stares, warn)
    fronts = [stare for stare in seen if stare.zone == Zone.FRONT]
    mounts = find_mounts(fronts, selector)
    agreeing = agreeing_on_front([in_cabin(stare, mounts, selector) for stare in fronts], warn)
    seen = [*compress(fronts, agreeing), *(stare for stare in seen if stare.zone != Zone.FRONT)]
    mounts = find_mounts(seen, selector)
    placed = [in_cabin(stare, mounts, selector) for stare in seen]
    # Only a camera that could not be given a mount may have seen a look.
    placed = usable(placed, warn)
    front = front_of(placed)
    centres = [fitter.centre(stare.faces, front) for stare in placed]
    placed = as_prompted(placed, centres, fitter.usual, warn)
    car = Car(mounts, fitter.fit(placed), placed, fitter.held_out(placed))
    for zone, answer, share in car.confused():
        if answer == Zone.FRONT and zone not in ROAD_ZONES and share > _UNSAFE:
            raise UnsafeCalibrationError(
                f"{share:.0%} of the looks at `{zone.label}` would pass for the road; "
                "move the camera to where it sees the eyes better"
            )
    return car
