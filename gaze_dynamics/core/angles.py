"""A face's head and gaze angles where they are known, and the methods that measure gaze."""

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
    """Return the head's azimuth and elevation, or None if no head is tracked."""
    known = face.tracking != Tracking.UNKNOWN and isfinite(face.head_azimuth + face.head_elevation)
    return (face.head_azimuth, face.head_elevation) if known else None


def gaze_angles(face: Face) -> Angles | None:
    """Return the gaze's azimuth and elevation, or None unless the eyes are open and measured."""
    known = face.eyes == EyeState.OPEN and isfinite(face.gaze_azimuth + face.gaze_elevation)
    return (face.gaze_azimuth, face.gaze_elevation) if known else None


def method_named(name: str | None) -> GazeMethod | None:
    """Return the gaze method that a file names. An unknown name raises ValueError."""
    methods = {None: None} | {spelling: method for method, spelling in _NAMES.items()}
    if name not in methods:
        raise ValueError("its gaze method is neither geometry nor network")
    return methods[name]


def method_name(method: GazeMethod | None) -> MethodName | None:
    return None if method is None else _NAMES[method]


def measured_by(face: Face, method: GazeMethod | None) -> Face:
    """Return the face with its gaze as `method` would have measured it, or NaN if impossible.

    Stored angles, such as a calibration's, are valid only for the method that measured them. A
    `method` of None stands for true directions, and leaves the face unchanged. The geometric gaze
    can be recomputed from a face's eye angles, but the network's needs the picture.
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
