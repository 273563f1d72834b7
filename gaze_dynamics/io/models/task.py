"""Secondary-task models in model files."""

from pathlib import Path

from pydantic import BaseModel

from gaze_dynamics.eyes.task.classifiers import Perceptron, Svm
from gaze_dynamics.eyes.task.model import Method, TaskModel, feature_names
from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import check_settings

KIND = "task"
SHIPPED = "resource/models/task.safetensors"


class _Settings(BaseModel):
    method: Method
    shortest_window_s: float
    window_s: float


def load_task_model(path: Path | None = None) -> TaskModel:
    """The model in `path`, or the shipped one."""
    path = path or shipped(SHIPPED)
    stored = read_model(path, KIND)
    settings = check_settings(_Settings, stored.settings, f"{path}: unusable model")
    with checking(path):
        if stored.features != feature_names(settings.method):
            raise ValueError(f"its features are not those of the method {settings.method!r}")
        classifier = (Svm if settings.method == "paper" else Perceptron).from_arrays(stored.arrays)
        return TaskModel(
            stored.labels, classifier, settings.shortest_window_s, settings.window_s, stored.card
        )


def save_task_model(path: Path, model: TaskModel) -> None:
    settings = _Settings.model_validate(model, from_attributes=True).model_dump()
    features, arrays = feature_names(model.method), model.classifier.arrays()
    write_model(path, ModelFile(KIND, features, model.labels, model.card, arrays, settings))
