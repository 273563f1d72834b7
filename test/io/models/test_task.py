import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.eyes.task.classifiers import Svm
from gaze_dynamics.eyes.task.model import TaskModel
from gaze_dynamics.io.models.file import read_model, write_model
from gaze_dynamics.io.models.task import load_task_model, save_task_model
from support.task_signals import events_of, reading_gaze


@pytest.fixture(params=["patterns", "paper"])
def model(request):
    if request.param == "patterns":
        return load_task_model()
    rows = np.random.default_rng(0).normal(size=(30, 90))
    return TaskModel(("music", "movie", "news"), Svm.fit(rows, np.arange(30) % 3), 10, 120)


@pytest.fixture
def path(model, tmp_path):
    save_task_model(tmp_path / "task.safetensors", model)
    return tmp_path / "task.safetensors"


def test_the_shipped_model_says_where_it_comes_from():
    model = load_task_model()
    assert model.labels == ("none", "reading", "watching", "browsing")
    assert (model.method, model.shortest_window_s, model.window_s) == ("patterns", 10, 30)
    assert "desk recordings" in model.card["limits"]
    assert "GazeGraph" in model.card["data"]


def test_a_saved_model_answers_the_same(model, path):
    events, loaded = events_of(reading_gaze()), load_task_model(path)
    assert (loaded.labels, loaded.window_s) == (model.labels, model.window_s)
    assert loaded.probabilities(events).tolist() == model.probabilities(events).tolist()


def test_loading_needs_no_scikit_learn(path):
    code = (
        "import pathlib, sys; from gaze_dynamics.io.models.task import load_task_model;"
        "load_task_model(pathlib.Path(sys.argv[1])); sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 0


def damaged(stored):
    yield replace(stored, labels=stored.labels[1:])
    yield replace(stored, features=stored.features[::-1])
    for settings in ({"window_s": 1e9}, {"shortest_window_s": 0}, {"method": "other"}):
        yield replace(stored, settings=stored.settings | settings)
    for name, array in stored.arrays.items():
        yield replace(stored, arrays={k: v for k, v in stored.arrays.items() if k != name})
        for wrong in (array * np.nan, array[1:], array[None], array.astype(np.int32)):
            yield replace(stored, arrays=stored.arrays | {name: wrong})


def test_a_damaged_model_is_refused_by_name(path):
    for stored in damaged(read_model(path, "task")):
        write_model(path, stored)
        with pytest.raises(InputError, match=r"task\.safetensors: unusable model"):
            load_task_model(path)
