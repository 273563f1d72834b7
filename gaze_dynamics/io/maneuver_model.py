"""Maneuver models in model files."""

from pathlib import Path

from pydantic import BaseModel, Field

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.dynamics.behaviours import Behaviours
from gaze_dynamics.dynamics.model import ManeuverModel
from gaze_dynamics.dynamics.speed import SpeedEffect
from gaze_dynamics.io.model_file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import check_settings

KIND = "maneuver"
SHIPPED = "resource/models/maneuver.safetensors"


class _Settings(BaseModel):
    fitness_features: tuple[str, ...] = Field(min_length=1)
    threshold: float = Field(ge=0, le=1)
    drive_side: DriveSide
    speed_effect: SpeedEffect | None = None


def load_maneuver_model(path: Path | None = None) -> ManeuverModel:
    """The model in `path`, or the shipped one."""
    path = path or shipped(SHIPPED)
    stored = read_model(path, KIND)
    settings = check_settings(_Settings, stored.settings, f"{path}: unusable model")
    arrays = stored.arrays
    with checking(path):
        return ManeuverModel(
            labels=stored.labels,
            features=stored.features,
            trees=stored.trees(),
            behaviours=Behaviours(arrays["behaviours.means"], arrays["behaviours.covariances"]),
            card=stored.card,
            **dict(settings),
        )


def save_maneuver_model(path: Path, model: ManeuverModel) -> None:
    arrays = model.trees.arrays() | {
        "behaviours.means": model.behaviours.means,
        "behaviours.covariances": model.behaviours.covariances,
    }
    settings = _Settings.model_validate(model, from_attributes=True).model_dump()
    write_model(path, ModelFile(KIND, model.features, model.labels, model.card, arrays, settings))
