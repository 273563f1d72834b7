"""Where a face's head and gaze point, if that is known, and by which method."""

from dataclasses import replace
from math import isfinite, nan
from typing import Literal

from gaze_dynamics.core.eyeball import combined_gaze
from gaze_dynamics.core.records import EyeState, Face, GazeMethod, Tracking

Angles = tuple[float, float]  # azimuth and elevation, in radians
MethodName = Literal["geometry", "network"]  # as files spell them
GEOMETRY = GazeMethod.UNKNOWN  # release 0.1 named no method, and had only this one
_NAMES: dict[GazeMethod, MethodName] = {GEOMETRY: "geometry", GazeMethod.NETWORK: "network"}


def head_angles(face: Face) -> Angles | None:
    known = face.tracking != Tracking.UNKNOWN and isfinite(face.head_azimuth + face.head_elevation)
    return (face.head_azimuth, face.head_elevation) if known else None


def gaze_angles(face: Face) -> Angles | None:
    known = face.eyes == EyeState.OPEN and isfinite(face.gaze_azimuth + face.gaze_elevation)
    return (face.gaze_azimuth, face.gaze_elevation) if known else None


def method_named(name: str | None) -> GazeMethod | None:
    methods = {None: None} | {spelling: method for method, spelling in _NAMES.items()}
    if name not in methods:
        raise ValueError("its gaze method is neither geometry nor network")
    return methods[name]


def method_name(method: GazeMethod | None) -> MethodName | None:
    return None if method is None else _NAMES[method]


def measured_by(face: Face, method: GazeMethod | None) -> Face:
    """The face with the gaze that `method` gives, or none if that cannot be known.

    Stored angles hold only for the method that measured them; None stands for true directions.
    The geometry's gaze follows from any face's surrogates, but the network's needs the picture.
    """
    if method is None or method == face.gaze_method or gaze_angles(face) is None:
        return face
    head = face.head_azimuth, face.head_elevation, face.head_roll
    cues = *head, face.eye_azimuth, face.eye_elevation
    known = method is GEOMETRY and isfinite(sum(cues))
    azimuth, elevation = combined_gaze(*cues) if known else (nan, nan)
    return replace(
        face, gaze_azimuth=azimuth, gaze_elevation=elevation, gaze_error=nan, gaze_method=method
    )
