"""Fitted takeover times in a model file."""

from pathlib import Path

from gaze_dynamics.io.model_file import read_model
from gaze_dynamics.state.takeover_time import TakeoverModel

KIND = "takeover"


def load_takeover_model(path: Path) -> TakeoverModel:
    read_model(path, KIND)
    return TakeoverModel()
