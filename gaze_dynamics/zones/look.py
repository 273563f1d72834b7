"""Estimates the direction of a look, and its error, from a measured face."""

from functools import lru_cache
from math import asin, atan2, radians, remainder, tau
from typing import NamedTuple

from gaze_dynamics.core.angles import Angles, gaze_angles, head_angles, measured_by
from gaze_dynamics.core.geometry import direction, direction_angles, rotation
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import Face, GazeBasis, GazeMethod, Tracking
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.zones.calibration import Front

_COARSE_NOISE = radians(15), radians(20)
_HEAD_PULL = radians(12)
_EYE_REACH = radians(35)  # people turn the head before the eyes go further
_FURTHEST, _STEEPEST = radians(160), radians(80)


class LookParameters(Parameters):
    head_azimuth_share: float = parameter(
        0.7, "Part of a sideways look that the measured head turn covers", low=0.2, high=1
    )
    head_elevation_share: float = parameter(
        0.45, "Part of a look up or down that the measured head tilt covers", low=0.2, high=1
    )
    gaze_elevation_share: float = parameter(
        0.9, "Part of a look up or down that the measured gaze covers", low=0.2, high=2
    )
    gaze_weight: float = parameter(
        0.75, "Weight of the gaze against the steadier estimate from the head", low=0, high=1
    )
    gaze_noise_deg: float = parameter(
        5.0, "Error of a look measured with the eyes", unit="deg", low=0.5, high=45
    )
    head_noise_deg: float = parameter(
        9.0, "Error of a look inferred from the head alone", unit="deg", low=0.5, high=45
    )


class Look(NamedTuple):
    basis: GazeBasis
    angles: Angles  # azimuth and elevation from Front, in radians
    noise: Angles  # their standard deviations


def look_of(face: Face, front: Front, parameters: LookParameters) -> Look | None:
    """Estimate the look from the eyes and the head, or the head alone. None without a pose."""
    face = measured_by(face, front.method)
    head, gaze = head_angles(face), gaze_angles(face)
    if head is None:
        return None
    to_road, gaze_bias = _road_frame(front)
    turn, tilt = direction_angles(to_road @ direction(*head))
    azimuth = turn / parameters.head_azimuth_share
    elevation = tilt / parameters.head_elevation_share
    if face.tracking == Tracking.COARSE:  # a profile tells only the side
        return Look(GazeBasis.HEAD, (_within(azimuth, _FURTHEST), 0.0), _COARSE_NOISE)
    basis, noise = GazeBasis.HEAD, radians(parameters.head_noise_deg)
    if gaze and gaze_bias:
        basis, noise = GazeBasis.EYES, radians(parameters.gaze_noise_deg)
        across, up = direction_angles(to_road @ direction(*gaze))
        across = turn + _within(remainder(across - gaze_bias[0] - turn, tau), _EYE_REACH)
        up = (up - gaze_bias[1]) / parameters.gaze_elevation_share
        azimuth += parameters.gaze_weight * (across - azimuth)
        # Limit the head's influence, because a jump in its pitch is an error of the mesh.
        if face.gaze_method == GazeMethod.NETWORK:
            elevation = up + _within(elevation - up, _HEAD_PULL)
        elevation += parameters.gaze_weight * (up - elevation)
    return Look(basis, (_within(azimuth, _FURTHEST), _within(elevation, _STEEPEST)), (noise, noise))


@lru_cache(maxsize=8)
def _road_frame(front: Front) -> tuple[Floats, Angles | None]:
    """The rotation that turns the head's Front straight ahead, and the gaze's Front after it.

    It equals the mount of an upright camera that sees Front in that direction. Simply subtracting
    angles would bend level looks downward for a camera that sits low.
    """
    x, y, z = direction(*front.head).tolist()
    to_road = rotation(-asin(y), -atan2(z, x))
    return to_road, front.gaze and direction_angles(to_road @ direction(*front.gaze))


def _within(angle: float, limit: float) -> float:
    return min(max(angle, -limit), limit)
