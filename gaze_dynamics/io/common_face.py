"""What faces have in common, in a model file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.vision.face.parameters import CommonFace

KIND = "common_face"


def write_common_face(path: Path, common: CommonFace, card: Mapping[str, Any]) -> None:
    arrays = {name: array.astype(np.float16) for name, array in vars(common).items()}
    write_model(path, ModelFile(KIND, (), (), card, arrays))


def load_common_face() -> CommonFace:
    path = shipped("resource/models/common_face.safetensors")
    arrays = read_model(path, KIND).arrays
    with checking(path):
        return CommonFace(**{name: array.astype(np.float32) for name, array in arrays.items()})
