"""The pupil networks in a model file."""

from pathlib import Path

import numpy as np

from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.vision.pupil.layers import MEASURE, SEARCH
from gaze_dynamics.vision.pupil.parameters import PupilModel

KIND = "pupil"


def write_pupil_model(path: Path, model: PupilModel) -> None:
    """Write the pupil networks to a model file, as float16."""
    arrays = {name: array.astype(np.float16) for name, array in model.arrays.items()}
    write_model(path, ModelFile(KIND, (), (), model.card, arrays))


def load_pupil_model(path: Path | None = None) -> PupilModel:
    """Read the pupil networks in `path`, or the shipped ones."""
    path = path or shipped("resource/models/pupil.safetensors")
    model = read_model(path, KIND)
    with checking(path):
        SEARCH.check(model.arrays)
        MEASURE.check(model.arrays)
    return PupilModel(model.arrays, model.card)
