"""Measure what faces have in common. Arguments: DATA FILE

Nothing here is random.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from gaze_dynamics.core.records import EyeState, Frame
from gaze_dynamics.io.models.downloads import MEDIAPIPE, fetch
from gaze_dynamics.io.models.face import load_eye_model, write_common_face
from gaze_dynamics.vision.face.identity import is_plain
from gaze_dynamics.vision.face.looks import edges
from gaze_dynamics.vision.face.parameters import CommonFace, FaceParameters, FaceWeights
from gaze_dynamics.vision.face.stage import FaceStage

PHOTOGRAPHS, VARIATIONS = 3000, 25
MARGIN = 56  # pixels, as the photographs are cut too close for the detector
CARD = {
    "data": f"The plain faces with open eyes among FairFace's first {PHOTOGRAPHS} training faces.",
    "credit": "FairFace: Karkkainen and Joo, WACV 2021, CC BY 4.0.",
    "method": "The mean and the first principal components of the directions of a face's edges.",
    "limits": "It knows no person. Figures are in docs/accuracy.md.",
}


def measure(folder: Path) -> CommonFace:
    networks = (path.read_bytes() for path in fetch(MEDIAPIPE)[:2])
    unused = CommonFace(np.empty(0), np.empty(0))  # a still is compared with nobody
    stage, rows = FaceStage(FaceWeights(*networks, load_eye_model(), unused), FaceParameters()), []
    for path in sorted(folder.glob("*.jpg"))[:PHOTOGRAPHS]:
        pixels = cv2.copyMakeBorder(cv2.imread(str(path)), *[MARGIN] * 4, cv2.BORDER_REPLICATE)
        face = stage.still(Frame(stamp=0, pixels=pixels))
        if face.eyes == EyeState.OPEN and is_plain(face):
            rows.append(edges(pixels, face.landmarks))
    mean = np.mean(rows, axis=0)
    _, _, variations = np.linalg.svd((rows - mean).swapaxes(0, 1), full_matrices=False)
    return CommonFace(mean, variations[:, :VARIATIONS])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="holds fairface")
    parser.add_argument("out", type=Path, metavar="FILE")
    given = parser.parse_args()
    write_common_face(given.out, measure(given.data / "fairface/fair_face/train"), CARD)
