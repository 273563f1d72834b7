"""A scripted drive for demonstrations and tests. It is synthetic, and no evidence of accuracy."""

import numpy as np

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.drives import Drive, Event

RATE_HZ = 30
LENGTH_S = 60
# (start, seconds, zone), with the road ahead in between. A driver on the left overtakes and
# moves back, each time in the order taught for the road test: mirrors, shoulder, move.
_SCRIPT = (
    (3.0, 0.15, Zone.EYES_CLOSED),
    (6.0, 0.6, Zone.SPEEDOMETER),
    (10.5, 0.15, Zone.EYES_CLOSED),
    (12.0, 1.2, Zone.CENTER_STACK),
    (19.0, 0.9, Zone.LEFT),
    (21.0, 0.6, Zone.LEFT),
    (21.6, 0.6, Zone.LEFT_SHOULDER),
    (27.0, 0.15, Zone.EYES_CLOSED),
    (30.0, 0.6, Zone.SPEEDOMETER),
    (35.0, 0.15, Zone.EYES_CLOSED),
    (41.0, 0.8, Zone.REARVIEW),
    (42.8, 0.8, Zone.RIGHT),
    (43.6, 0.6, Zone.RIGHT_SHOULDER),
    (50.0, 0.15, Zone.EYES_CLOSED),
    (54.0, 0.7, Zone.SPEEDOMETER),
    (57.5, 0.15, Zone.EYES_CLOSED),
)
_LANE_CHANGES = (Event("left", 22.5, 24.0, 25.5), Event("right", 44.5, 46.0, 47.5))


def simulated_drive(seed: int = 0) -> Drive:
    """Return one minute in a left-hand-drive car. The seed varies how long each glance lasts."""
    rng = np.random.default_rng(seed)
    frames = np.arange(LENGTH_S * RATE_HZ)
    zones = np.full(len(frames), Zone.FRONT, np.uint8)
    for start, length, zone in _SCRIPT:
        end = start + length * rng.uniform(1.0, 1.25)
        zones[round(start * RATE_HZ) : round(end * RATE_HZ)] = zone
    return Drive("simulated", frames * SECOND // RATE_HZ, zones, _LANE_CHANGES)
