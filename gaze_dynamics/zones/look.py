"""From a measured face to the direction of the look, and how sure that is."""

from math import radians, remainder, tau
from typing import NamedTuple

from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import Face, GazeBasis, Tracking
from gaze_dynamics.zones.calibration import Angles
from gaze_dynamics.zones.habit import Front, gaze_angles, head_angles

_COARSE_NOISE = radians(15), radians(20)


class LookParameters(Parameters):
    head_azimuth_share: float = parameter(
        0.7, "Part of a sideways look that the measured head turn covers", low=0.2, high=1
    )
    head_elevation_share: float = parameter(
        0.45, "Part of a look up or down that the measured head tilt covers", low=0.2, high=1
    )
    gaze_azimuth_share: float = parameter(
        1.0, "Part of a sideways look that the measured gaze covers", low=0.2, high=2
    )
    gaze_elevation_share: float = parameter(
        1.0, "Part of a look up or down that the measured gaze covers", low=0.2, high=2
    )
    gaze_noise_deg: float = parameter(
        5.0, "Error of a look measured with the eyes", unit="deg", low=0.5, high=45
    )
    head_noise_deg: float = parameter(
        9.0, "Error of a look inferred from the head alone", unit="deg", low=0.5, high=45
    )


class Look(NamedTuple):
    basis: GazeBasis
    angles: Angles  # from Front
    noise: Angles


def look_of(face: Face, front: Front, parameters: LookParameters) -> Look | None:
    """The best estimate that the face supports: from the eyes, else from the head."""
    head, gaze = head_angles(face), gaze_angles(face)
    if head is None:
        return None
    if gaze and front.gaze:
        shares = parameters.gaze_azimuth_share, parameters.gaze_elevation_share
        noise = radians(parameters.gaze_noise_deg)
        return Look(GazeBasis.EYES, _from_front(gaze, front.gaze, shares), (noise, noise))
    shares = parameters.head_azimuth_share, parameters.head_elevation_share
    azimuth, elevation = _from_front(head, front.head, shares)
    if face.tracking == Tracking.COARSE:
        return Look(GazeBasis.HEAD, (azimuth, 0.0), _COARSE_NOISE)  # a profile tells only the side
    noise = radians(parameters.head_noise_deg)
    return Look(GazeBasis.HEAD, (azimuth, elevation), (noise, noise))


def _from_front(angles: Angles, front: Angles, shares: Angles) -> Angles:
    azimuth = remainder(angles[0] - front[0], tau) / shares[0]
    elevation = (angles[1] - front[1]) / shares[1]
    furthest, steepest = radians(160), radians(80)
    return min(max(azimuth, -furthest), furthest), min(max(elevation, -steepest), steepest)
