"""Checks that the driver looked where they were asked to, and refuses an unsafe calibration."""

from collections.abc import Mapping, Sequence
from math import cos, dist, radians

import numpy as np

from gaze_dynamics.core.angles import gaze_angles
from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.zones.guided.regions import edges_of
from gaze_dynamics.zones.guided.stares import Stare, median_of
from gaze_dynamics.zones.layout import Region

_SAME_FRONT = radians(12)
_LEAST_TURN_DEG = 7.0
_SAME_BEARING = cos(radians(60))
_MOST_ASTRAY = 1 / 3


class UnsafeCalibrationError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"cannot calibrate: {cause}")


def usable(stares: Sequence[Stare], warn: Warn) -> list[Stare]:
    """The stares without a fault. Raises unless `front` and another zone remain."""
    faults = [(stare, stare.fault()) for stare in stares]
    kept = [stare for stare, fault in faults if not fault]
    zones = {stare.zone for stare in kept}
    missing = {stare.zone: fault for stare, fault in faults if stare.zone not in zones}
    if Zone.FRONT not in zones:
        raise UnsafeCalibrationError(f"at `front`, {missing.get(Zone.FRONT, 'there is no look')}")
    if len(zones) == 1:
        causes = "".join(f"; at `{zone.label}`, {fault}" for zone, fault in missing.items())
        raise UnsafeCalibrationError(f"it needs a look at another zone than `front`{causes}")
    for stare, fault in faults:
        if fault:
            warn(f"a look at `{stare.zone.label}` is left out: {fault}")
    return kept


def agreeing_on_front(fronts: Sequence[Stare], warn: Warn) -> list[bool]:
    """Whether each look at `front` went where most of them did."""
    gazes = [median_of(stare.faces, gaze_angles) for stare in fronts]
    agreeing = max(([dist(a, b) <= _SAME_FRONT for a in gazes] for b in gazes), key=sum)
    if 2 * sum(agreeing) <= len(gazes):
        raise UnsafeCalibrationError(
            "the looks at `front` went to different places; pick one far point on the road"
        )
    if astray := len(gazes) - sum(agreeing):
        warn(f"{astray} of {len(gazes)} looks at `front` went elsewhere, and are left out")
    return agreeing


def as_prompted(
    stares: Sequence[Stare], centres: Sequence[Floats], usual: Mapping[Zone, Region], warn: Warn
) -> list[Stare]:
    """Keep the looks that went from Front toward their zone. Raises if too many did not."""
    kept, astray = [], []
    for stare, centre in zip(stares, centres, strict=True):
        if stare.zone == Zone.FRONT or _is_toward(centre, usual[stare.zone]):
            kept.append(stare)
        else:
            astray.append((stare.zone, f"the look at `{stare.zone.label}` {_went(centre)}"))
    zones = {stare.zone for stare in kept}
    # A zone that is never where it should be may mean that Front itself is wrong.
    lost = [text for zone, text in astray if zone not in zones]
    if lost or len(astray) > _MOST_ASTRAY * sum(stare.zone != Zone.FRONT for stare in stares):
        raise UnsafeCalibrationError(
            f"the driver did not look where asked: {(lost or [astray[0][1]])[0]}. "
            "Check also the drive side, and that the picture is not mirrored"
        )
    for _, text in astray:
        warn(f"{text}, and is left out")
    return kept


def _is_toward(centre: Floats, region: Region) -> bool:
    expected, turn = edges_of(region).mean(axis=1), np.hypot(*centre)
    along = centre @ expected
    return bool(turn >= _LEAST_TURN_DEG and along >= _SAME_BEARING * turn * np.hypot(*expected))


def _went(centre: Floats) -> str:
    if np.hypot(*centre) < _LEAST_TURN_DEG:
        return "stayed at `front`"
    azimuth, elevation = centre
    sideways, vertical = "left" if azimuth > 0 else "right", "up" if elevation > 0 else "down"
    return f"went {abs(azimuth):.0f} degrees {sideways} and {abs(elevation):.0f} {vertical}"
