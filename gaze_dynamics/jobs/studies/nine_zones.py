"""The nine zones of Martin et al., section III-B."""

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import Zone

Zones = NDArray[np.uint8]
NINE_ZONES = (
    Zone.FRONT,
    Zone.RIGHT,
    Zone.LEFT,
    Zone.CENTER_STACK,
    Zone.REARVIEW,
    Zone.SPEEDOMETER,
    Zone.LEFT_SHOULDER,
    Zone.RIGHT_WINDSHIELD,
    Zone.EYES_CLOSED,
)
_JOINED = {Zone.LEFT_WINDSHIELD: Zone.FRONT, Zone.RIGHT_SHOULDER: Zone.RIGHT}
_NINE = np.array([z if z in NINE_ZONES else _JOINED.get(z, Zone.UNKNOWN) for z in Zone], np.uint8)
MIRRORED = np.array([zone.mirrored for zone in Zone], np.uint8)


def in_nine_zones(zones: Zones, mirrored: bool = False) -> Zones:
    """Map our zones to the paper's nine. The lap and `other` become unknown.

    Set `mirrored` for a right-hand-drive car.
    """
    return MIRRORED[_NINE[MIRRORED[zones]]] if mirrored else _NINE[zones]
