"""The cabin as the driver sees it: where each zone lies."""

from math import erf, radians, sqrt
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from gaze_dynamics.core.angles import Angles
from gaze_dynamics.core.parameters import DriveSide, Parameters, parameter
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats

_PLACEABLE = [zone for zone in Zone if zone not in (Zone.UNKNOWN, Zone.EYES_CLOSED)]
# The density of looks at nothing in particular: a tenth of a zone's weight, over a hemisphere.
_ELSEWHERE = 0.1 / (2 * np.pi)


def _placeable_zone(name: Any) -> Zone:
    zones = {zone.label: zone for zone in _PLACEABLE}
    spelling = str(name).lower().replace(" ", "_").replace("-", "_")
    if spelling not in zones:
        raise ValueError(f"not a zone that can be placed; use {', '.join(zones)}")
    return zones[spelling]


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if abs(span[0] - span[1]) < 1:
        raise ValueError("a zone must span at least one degree")
    return min(span), max(span)


def _with_front(zones: dict[Zone, "Region"]) -> dict[Zone, "Region"]:
    if Zone.FRONT not in zones:
        raise ValueError("`front` is missing")
    return zones


Degrees = Annotated[float, Field(ge=-180, le=180)]
Span = Annotated[tuple[Degrees, Degrees], AfterValidator(_ordered)]


class Region(Parameters):
    """The rectangle of gaze directions that one zone covers, in degrees from Front."""

    azimuth_deg: Span = parameter(..., "The two edges, from Front; left is positive", unit="deg")
    elevation_deg: Span = parameter(..., "The two edges, from Front; up is positive", unit="deg")
    weight: float = parameter(
        1.0, "How often it is looked at, relative to other zones", low=0.001, high=1000
    )

    def mirrored(self) -> "Region":
        right, left = self.azimuth_deg
        return self.model_copy(update={"azimuth_deg": (-left, -right)})


class CabinLayout(Parameters):
    """The contents of a layout file, such as `config/cabin.yaml`: a region for each zone."""

    format_version: Literal[1, 2] = parameter(
        1, "`calibrate` writes 2, for regions that were measured with the eye network"
    )
    drive_side: DriveSide = parameter(
        "left", "The side it describes; the other is its mirror image"
    )
    zones: Annotated[
        dict[Annotated[Zone, BeforeValidator(_placeable_zone)], Region], AfterValidator(_with_front)
    ] = parameter(..., "Each zone's region; a look at none of them is `other`")

    def regions(self, drive_side: DriveSide) -> dict[Zone, Region]:
        """Return each zone's region in a car with this drive side, mirrored if necessary."""
        if drive_side == self.drive_side:
            return self.zones
        return {zone.mirrored: region.mirrored() for zone, region in self.zones.items()}


class ZoneMap:
    """Turns a direction into zone probabilities, by Bayes' rule.

    A look at a zone falls anywhere in its region, and is measured with Gaussian noise.
    """

    def __init__(self, layout: CabinLayout, drive_side: DriveSide) -> None:
        self._regions = []
        for zone, region in layout.regions(drive_side).items():
            right, left = map(radians, region.azimuth_deg)
            low, high = map(radians, region.elevation_deg)
            density = region.weight / ((left - right) * (high - low))
            self._regions.append((zone, right, left, low, high, density))
        self.placed = frozenset(region[0] for region in self._regions)

    def probabilities(self, angles: Angles, noise: Angles) -> Floats:
        """A probability for each `Zone`, indexed by its value.

        `angles` are the azimuth and elevation from Front, and `noise` their standard deviations,
        all in radians.
        """
        azimuth, elevation = angles
        across, up = (1 / (sqrt(2) * deviation) for deviation in noise)
        weights = [0.0] * len(Zone)
        weights[Zone.OTHER] = _ELSEWHERE
        for zone, right, left, low, high, density in self._regions:
            in_azimuth = (erf((left - azimuth) * across) - erf((right - azimuth) * across)) / 2
            in_elevation = (erf((high - elevation) * up) - erf((low - elevation) * up)) / 2
            weights[zone] += density * in_azimuth * in_elevation
        return np.array(weights, np.float32) / np.float32(sum(weights))

    def centre(self, zone: Zone) -> Angles:
        """Return the middle of a placed zone, as azimuth and elevation from Front in radians."""
        right, left, low, high = next(region[1:5] for region in self._regions if region[0] == zone)
        return (right + left) / 2, (low + high) / 2
