"""Secondary-task models in model files."""

from pathlib import Path

from pydantic import BaseModel

from gaze_dynamics.eyes.task.model import TaskModel
from gaze_dynamics.eyes.task.statistics import NAMES
from gaze_dynamics.eyes.task.svm import Svm
from gaze_dynamics.io.model_file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import check_settings

KIND = "task"
SHIPPED = "resource/models/task.safetensors"


class _Settings(BaseModel):
    shortest_window_s: float
    window_s: float


def load_task_model(path: Path | None = None) -> TaskModel:
    """The model in `path`, or the shipped one."""
    path = path or shipped(SHIPPED)
    stored = read_model(path, KIND)
    settings = check_settings(_Settings, stored.settings, f"{path}: unusable model")
    with checking(path):
        svm = Svm.from_arrays(stored.arrays)
        return TaskModel(stored.labels, svm, card=stored.card, **dict(settings))


def save_task_model(path: Path, model: TaskModel) -> None:
    settings = _Settings.model_validate(model, from_attributes=True).model_dump()
    arrays = model.classifier.arrays()
    write_model(path, ModelFile(KIND, NAMES, model.labels, model.card, arrays, settings))
