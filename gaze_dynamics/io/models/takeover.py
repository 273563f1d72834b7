"""Fitted takeover times in a model file: for each condition, the mean and the 95% bound."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.state.takeover import CONDITIONS, TakeoverModel, TakeoverTime

KIND = "takeover"


def write_takeover_model(path: Path, model: TakeoverModel, card: Mapping[str, Any]) -> None:
    times = np.array([(time.expected_s, time.bound_s) for time in model.fitted.values()])
    write_model(path, ModelFile(KIND, (), tuple(model.fitted), card, {"times": times}))


def load_takeover_model(path: Path) -> TakeoverModel:
    model = read_model(path, KIND)
    with checking(path):
        if not model.labels or not set(model.labels) <= set(CONDITIONS):
            raise ValueError(f"its labels must be among {', '.join(CONDITIONS)}")
        times = model.arrays["times"].astype(float).reshape(len(model.labels), 2)
        if not all(0 < mean <= bound < np.inf for mean, bound in times):
            raise ValueError("each time must be positive, and within its bound")
    rows = dict(zip(model.labels, times.tolist(), strict=True))
    return TakeoverModel(
        {
            name: TakeoverTime(rows[name][0], rows[name][1], TimeSource.FIT)
            for name in CONDITIONS
            if name in rows
        }
    )
