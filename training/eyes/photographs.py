"""FairFace's training faces, cut into patches and shown to the teachers."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.io.models.face import load_face_weights
from gaze_dynamics.vision.face.crop import Crop
from gaze_dynamics.vision.face.eyes.network import eye_views
from gaze_dynamics.vision.face.finder import FaceFinder, Sighting
from gaze_dynamics.vision.face.parameters import FaceParameters
from training.eyes.patches import cut_patch, lids_in_patch
from training.eyes.teachers import GazeTeacher, LidTeacher


def new_finder() -> FaceFinder:
    return FaceFinder(load_face_weights(), FaceParameters())


def sight(finder: FaceFinder, image: Pixels, margin: float) -> Sighting | None:
    """The mesh of a face in the middle of a square picture, first sought in `margin` pictures."""
    side = len(image)
    first = finder.follow(image, Crop(side / 2, side / 2, margin * side))
    return first and finder.follow(image, first.crop)


def study_photographs(folder: Path, teachers: Path) -> dict[str, NDArray]:
    """Arrays with a row for each face, and within it, where that applies, one for each eye."""
    finder, lid_teacher, gaze_teacher = new_finder(), LidTeacher(teachers), GazeTeacher(teachers)
    rows = []
    for path in tqdm(sorted(folder.glob("*.jpg")), "photographs", mininterval=30):
        image = cv2.imread(str(path))
        if not (face := sight(finder, image, 1.4)):
            continue
        views, head = eye_views(face.landmarks), face.pose[:2]
        *gaze, doubt = gaze_teacher(image, face.landmarks, views, head)
        rows.append(
            {
                "number": int(path.stem),
                "patch": [cut_patch(image, view) for view in views],
                "lids": [lids_in_patch(face.landmarks, view) for view in views],
                "head": [view.to_view(*head) for view in views],
                "gaze": [view.to_view(*gaze) for view in views],
                "gaze_doubt": doubt,
                "taught": lid_teacher(image, face.box),
            }
        )
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}
