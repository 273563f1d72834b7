"""Fitted takeover times in a model file: for each condition, the mean and the 95% bound."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.state.takeover import CONDITIONS, TakeoverModel, TakeoverTime

KIND = "takeover"
_WITH_LEAST_BOUNDS = 2  # the format version that added them
_LEAST = "least_bounds_s"


def write_takeover_model(path: Path, model: TakeoverModel, card: Mapping[str, Any]) -> None:
    times = np.array([time[:2] for time in model.fitted.values()], float).reshape(-1, 2)
    settings = {_LEAST: dict(model.least_bounds_s)} if model.least_bounds_s else {}
    version = _WITH_LEAST_BOUNDS if settings else 1
    arrays = {"times": times}
    write_model(path, ModelFile(KIND, (), tuple(model.fitted), card, arrays, settings, version))


def load_takeover_model(path: Path) -> TakeoverModel:
    model = read_model(path, KIND, _WITH_LEAST_BOUNDS)
    with checking(path):
        least = dict(model.settings[_LEAST]) if model.version >= _WITH_LEAST_BOUNDS else {}
        if not (named := {*model.labels, *least}) or not named <= set(CONDITIONS):
            raise ValueError(f"its labels must be among {', '.join(CONDITIONS)}")
        times = model.arrays["times"].astype(float).reshape(len(model.labels), 2)
        if not all(0 < mean <= bound < np.inf for mean, bound in times):
            raise ValueError("each time must be positive, and within its bound")
        if not all(0 < bound <= np.finfo(float).max.item() for bound in least.values()):
            raise ValueError("each least bound must be a positive number")
    rows = dict(zip(model.labels, times.tolist(), strict=True))
    return TakeoverModel(
        {
            name: TakeoverTime(rows[name][0], rows[name][1], TimeSource.FIT)
            for name in CONDITIONS
            if name in rows
        },
        {name: float(least[name]) for name in CONDITIONS if name in least},
    )
