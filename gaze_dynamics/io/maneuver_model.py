"""Maneuver models in model files."""

from pathlib import Path

from pydantic import BaseModel, Field

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.behaviours import Behaviours
from gaze_dynamics.dynamics.calibration import Calibration
from gaze_dynamics.dynamics.model import ManeuverModel
from gaze_dynamics.dynamics.refinement import Refinement
from gaze_dynamics.dynamics.speed import SpeedEffect
from gaze_dynamics.io.model_file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import check_settings

KIND = "maneuver"
VERSION = 2  # version 1 has no calibration
SHIPPED = "resource/models/maneuver.safetensors"


class _Refinement(BaseModel):
    cues: tuple[str, ...]
    features: tuple[str, ...]
    trends: tuple[str, ...]
    odds: float


class _Settings(BaseModel):
    fitness_features: tuple[str, ...] = Field(min_length=1)
    threshold: float = Field(ge=0, le=1)
    drive_side: DriveSide
    speed_effect: SpeedEffect | None = None
    refinements: tuple[_Refinement, ...] = Field((), max_length=100)
    calibration: Calibration | None = None


def load_maneuver_model(path: Path | None = None) -> ManeuverModel:
    """The model in `path`, or the shipped one."""
    path = path or shipped(SHIPPED)
    stored = read_model(path, KIND, VERSION)
    settings = check_settings(_Settings, stored.settings, f"{path}: unusable model")
    arrays = stored.arrays
    with checking(path):
        refinements = tuple(
            Refinement(trees=_refinement_trees(stored, index), **dict(each))
            for index, each in enumerate(settings.refinements)
        )
        return ManeuverModel(
            labels=stored.labels,
            features=stored.features,
            trees=stored.trees(),
            behaviours=Behaviours(arrays["behaviours.means"], arrays["behaviours.covariances"]),
            card=stored.card,
            fitness_features=settings.fitness_features,
            threshold=settings.threshold,
            drive_side=settings.drive_side,
            speed_effect=settings.speed_effect,
            refinements=refinements,
            calibration=settings.calibration,
        )


def save_maneuver_model(path: Path, model: ManeuverModel) -> None:
    arrays = model.trees.arrays() | {
        "behaviours.means": model.behaviours.means,
        "behaviours.covariances": model.behaviours.covariances,
    }
    for index, refinement in enumerate(model.refinements):
        arrays |= {f"refinements.{index}.{k}": v for k, v in refinement.trees.arrays().items()}
    settings = _Settings.model_validate(model, from_attributes=True).model_dump()
    write_model(
        path, ModelFile(KIND, model.features, model.labels, model.card, arrays, settings, VERSION)
    )


def _refinement_trees(stored: ModelFile, index: int) -> TreeEnsemble:
    prefix = f"refinements.{index}."
    own = {k.removeprefix(prefix): v for k, v in stored.arrays.items() if k.startswith(prefix)}
    return TreeEnsemble.from_arrays(own)
