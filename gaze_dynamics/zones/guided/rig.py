"""The cameras' mounts from looks at the road, and the looks in the cabin frame."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np

from gaze_dynamics.core.angles import head_angles
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.mount import CABIN_FRAME, LearnedMount, Mount
from gaze_dynamics.core.records import Zone
from gaze_dynamics.vision.selector.stage import PerspectiveSelector, SelectorParameters
from gaze_dynamics.vision.selector.view import View, head_rotation
from gaze_dynamics.zones.guided.stares import Stare, steady


def find_mounts(stares: Sequence[Stare], parameters: SelectorParameters) -> dict[str, Mount]:
    """The mounts under which a head that faces the road is upright and points straight ahead.

    A camera that sees the face only when it turns is aligned with one that sees it then too.
    """
    learned: dict[str, LearnedMount] = defaultdict(LearnedMount)
    for stare in (stare for stare in stares if stare.zone == Zone.FRONT):
        views = stare.views()
        for camera, faces in stare.tracked().items():
            for face in views.get(camera) or steady(faces, head_angles):
                sight = rotation(face.sight_azimuth, face.sight_elevation)
                learned[camera].add(np.eye(3), sight @ head_rotation(face), 1.0)
    faces = [face for stare in stares for face in stare.faces]
    turns = {face.camera: None for face in faces} | {
        camera: mount.to_cabin() for camera, mount in learned.items()
    }
    mounts = {camera: None if turn is None else Mount.of(turn) for camera, turn in turns.items()}
    selector = PerspectiveSelector(mounts, parameters, CABIN_FRAME)
    if None in mounts.values():
        for face in faces:
            selector.step(face)
    return selector.mounts()


def in_cabin(stare: Stare, mounts: Mapping[str, Mount], parameters: SelectorParameters) -> Stare:
    """Its steady frames, from every camera that the selector might stay with for such a look."""
    views = {camera: faces for camera, faces in stare.views().items() if camera in mounts}
    quality = {camera: median(face.quality for face in faces) for camera, faces in views.items()}
    placed = Stare(stare.zone)
    for camera, faces in views.items():
        if quality[camera] >= max(quality.values()) - parameters.margin:
            view = View(mounts[camera], CABIN_FRAME)
            placed.faces += [view.face for face in faces if view.take(face, may_stand_in=False)]
    return placed
