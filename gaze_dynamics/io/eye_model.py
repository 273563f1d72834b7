"""The eye network in a model file."""

from pathlib import Path

import numpy as np

from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.vision.face.eyes.design import EYE
from gaze_dynamics.vision.face.parameters import EyeModel

KIND = "eyes"


def write_eye_model(path: Path, model: EyeModel) -> None:
    arrays = {name: array.astype(np.float16) for name, array in model.arrays.items()}
    write_model(path, ModelFile(KIND, (), (), model.card, arrays))


def load_eye_model(path: Path | None = None) -> EyeModel:
    path = path or shipped("resource/models/eyes.safetensors")
    model = read_model(path, KIND)
    with checking(path):
        EYE.check(model.arrays)
    return EyeModel(model.arrays, model.card)
