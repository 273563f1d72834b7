"""A stare is one held look at a named zone. This picks the frames of it that can be used."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import radians

import numpy as np

from gaze_dynamics.core.angles import Angles, gaze_angles
from gaze_dynamics.core.records import Face, Tracking, Zone
from gaze_dynamics.vision.face.frames import orientation_of
from gaze_dynamics.vision.selector.view import has_pose
from gaze_dynamics.zones.forest import zone_features

MIN_FRAMES = 10
_STEADY = radians(15)
_NO_LANDMARKS = Face(stamp=0).landmarks
Measure = Callable[[Face], Angles | None]


@dataclass
class Stare:
    """Every camera's faces while the driver was meant to look at `zone`."""

    zone: Zone
    faces: list[Face] = field(default_factory=list)
    turns: dict[str, int] = field(default_factory=dict)  # per camera: quarter turns to upright

    def add(self, face: Face) -> None:
        """Keep a face without its landmarks, and note which way up its camera is."""
        if len(face.landmarks):
            self.turns[face.camera] = orientation_of(face).turns
        self.faces.append(replace(face, landmarks=_NO_LANDMARKS))

    def tracked(self) -> dict[str, list[Face]]:
        """By camera, the live frames with a face mesh."""
        cameras = defaultdict(list)
        for face in self.faces:
            if face.tracking == Tracking.MESH and has_pose(face) and not face.frozen:
                cameras[face.camera].append(face)
        return cameras

    def views(self) -> dict[str, list[Face]]:
        """By camera, the frames in which open eyes rest on one place, if there are enough."""
        views = {name: steady(_open(faces), gaze_angles) for name, faces in self.tracked().items()}
        return {name: faces for name, faces in views.items() if faces}

    def fault(self) -> str:
        """Why the stare cannot be used, or an empty string if it can."""
        if self.views():
            return ""
        tracked = self.tracked().values()
        if any(len(_open(faces)) >= MIN_FRAMES for faces in tracked):
            return "the eyes did not rest on one place"
        if any(len(faces) >= MIN_FRAMES for faces in tracked):
            return "the eyes were shut or hidden, as by sunglasses"
        if 2 * sum(face.frozen for face in self.faces) > len(self.faces):
            return "the picture was frozen"
        if not self.faces:
            return "no picture came"
        return f"the face was seen in under {MIN_FRAMES} frames" if tracked else "no face was seen"


def median_of(faces: Iterable[Face], measure: Measure) -> Angles:
    """Return the median azimuth and elevation, in radians, of the faces that can be measured."""
    azimuth, elevation = np.median([angles for f in faces if (angles := measure(f))], axis=0)
    return float(azimuth), float(elevation)


def steady(faces: Sequence[Face], measure: Measure) -> list[Face]:
    """The faces within 15 degrees of the median, or none if they are few or not the majority.

    This drops the turn toward the target, and any glances aside.
    """
    if len(faces) < MIN_FRAMES:
        return []
    offsets = np.array([measure(face) for face in faces]) - median_of(faces, measure)
    kept = [face for face, off in zip(faces, np.hypot(*offsets.T), strict=True) if off <= _STEADY]
    return kept if len(kept) >= MIN_FRAMES and 2 * len(kept) > len(faces) else []


def _open(faces: Iterable[Face]) -> list[Face]:
    return [face for face in faces if zone_features(face) is not None]
