"""Maneuver models in model files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from pydantic import BaseModel, Field

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.forecast.behaviours import Behaviours
from gaze_dynamics.dynamics.forecast.model import (
    Calibration,
    ManeuverModel,
    Refinement,
    SpeedEffect,
)
from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import check_settings

KIND = "maneuver"
VERSION = 3  # version 1 has no calibration; version 2 has one for all, and no part for cameras
SHIPPED = "resource/models/maneuver.safetensors"
_CAMERA = "for_camera."


class _Refinement(BaseModel):
    cues: tuple[str, ...]
    features: tuple[str, ...]
    trends: tuple[str, ...]
    odds: float
    threshold: float | None = Field(None, ge=0, le=1)
    calibration: Calibration | None = None


class _Forecast(BaseModel):
    threshold: float = Field(ge=0, le=1)
    speed_effect: SpeedEffect | None = None
    refinements: tuple[_Refinement, ...] = Field((), max_length=100)
    calibration: Calibration | None = None


class _Settings(_Forecast):
    fitness_features: tuple[str, ...] = Field(min_length=1)
    drive_side: DriveSide
    for_camera: _Forecast | None = None


def load_maneuver_model(path: Path | None = None) -> ManeuverModel:
    """The model in `path`, or the shipped one."""
    path = path or shipped(SHIPPED)
    stored = read_model(path, KIND, VERSION)
    settings = check_settings(_Settings, stored.settings, f"{path}: unusable model")
    arrays = stored.arrays
    with checking(path):
        model = ManeuverModel(
            labels=stored.labels,
            features=stored.features,
            trees=stored.trees(),
            behaviours=Behaviours(arrays["behaviours.means"], arrays["behaviours.covariances"]),
            card=stored.card,
            fitness_features=settings.fitness_features,
            drive_side=settings.drive_side,
            **_forecast_parts(settings, stored, ""),
        )
        if settings.for_camera is None:
            return model
        parts = _forecast_parts(settings.for_camera, stored, _CAMERA)
        return replace(model, for_camera=replace(model, trees=_trees(stored, _CAMERA), **parts))


def save_maneuver_model(path: Path, model: ManeuverModel) -> None:
    arrays = _tree_arrays(model, "") | {
        "behaviours.means": model.behaviours.means,
        "behaviours.covariances": model.behaviours.covariances,
    }
    if model.for_camera:
        arrays |= _tree_arrays(model.for_camera, _CAMERA)
    settings = _Settings.model_validate(model, from_attributes=True).model_dump()
    write_model(
        path, ModelFile(KIND, model.features, model.labels, model.card, arrays, settings, VERSION)
    )


def _forecast_parts(settings: _Forecast, stored: ModelFile, prefix: str) -> dict[str, Any]:
    """A refinement without a threshold or a calibration of its own has the model's."""
    shared: dict[str, Any] = {"threshold": settings.threshold, "calibration": settings.calibration}
    refinements = tuple(
        Refinement(
            trees=_trees(stored, f"{prefix}refinements.{index}."),
            **shared | {name: value for name, value in each if value is not None},
        )
        for index, each in enumerate(settings.refinements)
    )
    return shared | {"speed_effect": settings.speed_effect, "refinements": refinements}


def _trees(stored: ModelFile, prefix: str) -> TreeEnsemble:
    own = {k.removeprefix(prefix): v for k, v in stored.arrays.items() if k.startswith(prefix)}
    return TreeEnsemble.from_arrays(own)


def _tree_arrays(model: ManeuverModel, prefix: str) -> dict[str, NDArray[Any]]:
    trees = {f"refinements.{index}.": each.trees for index, each in enumerate(model.refinements)}
    return {
        prefix + part + name: array
        for part, own in ({"": model.trees} | trees).items()
        for name, array in own.arrays().items()
    }
