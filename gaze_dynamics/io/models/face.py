"""The face networks' weights: Google's MediaPipe models, under Apache-2.0, and our own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.io.models.downloads import MEDIAPIPE, fetch
from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.vision.face.eyes.design import EYE
from gaze_dynamics.vision.face.parameters import CommonFace, EyeModel, FaceWeights

_EYES_KIND = "eyes"

_COMMON_KIND = "common_face"


def write_eye_model(path: Path, model: EyeModel) -> None:
    """Write the eye network to a model file, as float16."""
    arrays = {name: array.astype(np.float16) for name, array in model.arrays.items()}
    write_model(path, ModelFile(_EYES_KIND, (), (), model.card, arrays))


def load_eye_model(path: Path | None = None) -> EyeModel:
    """Read the eye network in `path`, or the shipped one."""
    path = path or shipped("resource/models/eyes.safetensors")
    model = read_model(path, _EYES_KIND)
    with checking(path):
        EYE.check(model.arrays)
    return EyeModel(model.arrays, model.card)


def write_common_face(path: Path, common: CommonFace, card: Mapping[str, Any]) -> None:
    """Write what faces have in common to a model file, as float16."""
    arrays = {name: array.astype(np.float16) for name, array in vars(common).items()}
    write_model(path, ModelFile(_COMMON_KIND, (), (), card, arrays))


def load_common_face() -> CommonFace:
    path = shipped("resource/models/common_face.safetensors")
    arrays = read_model(path, _COMMON_KIND).arrays
    with checking(path):
        return CommonFace(**{name: array.astype(np.float32) for name, array in arrays.items()})


def load_face_weights() -> FaceWeights:
    """Read the weights, downloading MediaPipe's (36 MB) on first use."""
    detector, mesh, *_ = fetch(MEDIAPIPE)
    return FaceWeights(
        detector.read_bytes(), mesh.read_bytes(), load_eye_model(), load_common_face()
    )
