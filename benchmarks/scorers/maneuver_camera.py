"""An eye tracker's drives as a cabin camera would read them. The errors are synthetic.

Nothing here is fitted on DMD, whose terms would forbid shipping a model that learned from it.
"""

from dataclasses import replace
from math import exp, log, radians, sqrt

import numpy as np
from scipy.signal import lfilter

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.dynamics.forecast.drives import Drive

AZIMUTH_ERROR = radians(3.6)  # the size of the face stage's error on stills
AZIMUTH_ERROR_S = 0.5  # how long an error lasts
# Shares of glances that are read as a neighbour, each at the rendered cabin's worst mount.
MISREAD = {
    (Zone.RIGHT_WINDSHIELD, Zone.REARVIEW): 0.47,
    (Zone.RIGHT_WINDSHIELD, Zone.RIGHT): 0.24,
    (Zone.REARVIEW, Zone.RIGHT_WINDSHIELD): 0.24,
    (Zone.CENTER_STACK, Zone.SPEEDOMETER): 0.20,
    (Zone.SPEEDOMETER, Zone.FRONT): 0.17,
}
# What passes the zone filter in spoiled video of a driver who only looks ahead. Their lengths are
# log-normal, with this median and this deviation of the logarithm.
FALSE_CHECK_EVERY_S, FALSE_CHECK_S, FALSE_CHECK_SPREAD = 20.0, 0.1, 0.8


def through_a_camera(drive: Drive, rng: np.random.Generator) -> Drive:
    confusion = np.zeros((len(Zone), len(Zone)))
    for cell, share in MISREAD.items():
        confusion[cell] = share
    confusion += np.diag(1 - confusion.sum(axis=1))
    misread = confused(drive, confusion, 1.0, rng)
    return with_azimuth_error(with_false_checks(misread, rng), rng)


def confused(drive: Drive, confusion: Floats, lasting_s: float, rng: np.random.Generator) -> Drive:
    """An answer is drawn when the zone changes, and again after each `lasting_s` in it."""
    changed = np.r_[True, drive.zones[1:] != drive.zones[:-1]]
    entered = drive.stamps[changed][changed.cumsum() - 1]
    piece = (drive.stamps - entered) // max(nanoseconds(lasting_s), 1)
    drawn = changed | np.r_[True, piece[1:] != piece[:-1]]
    cumulative = confusion.cumsum(axis=1)[drive.zones[drawn]]
    answers = (cumulative > rng.random((len(cumulative), 1))).argmax(axis=1)
    return replace(drive, zones=answers.astype(np.uint8)[drawn.cumsum() - 1], from_camera=True)


def with_false_checks(drive: Drive, rng: np.random.Generator) -> Drive:
    times, zones = drive.stamps / SECOND, drive.zones.copy()
    count = rng.poisson((times[-1] - times[0]) / FALSE_CHECK_EVERY_S)
    for start in rng.uniform(times[0], times[-1], count):
        end = start + rng.lognormal(log(FALSE_CHECK_S), FALSE_CHECK_SPREAD)
        during = zones[times.searchsorted(start) : times.searchsorted(end)]
        during[during == Zone.FRONT] = rng.choice([Zone.LEFT, Zone.REARVIEW])
    return replace(drive, zones=zones)


def with_azimuth_error(drive: Drive, rng: np.random.Generator) -> Drive:
    kept = exp(-seconds(int(np.median(np.diff(drive.stamps)))) / AZIMUTH_ERROR_S)
    fresh = rng.normal(0, AZIMUTH_ERROR * sqrt(1 - kept**2), len(drive.stamps))
    azimuths = drive.filled(drive.azimuths) + lfilter([1], [1, -kept], fresh)
    return replace(drive, azimuths=azimuths, from_camera=True)
