import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models import file as model_file
from gaze_dynamics.io.models.file import ModelFile, read_model, write_model

TRANSPOSED = np.arange(6.0).reshape(2, 3).T
MODEL = ModelFile("zones", ("a",), ("x", "y"), {"by": "Zoë"}, {"w": TRANSPOSED}, {"k": 1})


@pytest.fixture
def path(tmp_path):
    write_model(tmp_path / "new" / "model", MODEL)
    return tmp_path / "new" / "model"


def refusal(path, kind="zones"):
    with pytest.raises(InputError) as error:
        read_model(path, kind)
    assert str(path) in str(error.value) and "\n" not in str(error.value)
    return str(error.value)


def test_a_label_cannot_command_a_terminal(path):
    write_model(path, replace(MODEL, labels=("x", "\x1b[2J")))
    assert "control code" in refusal(path)


def test_round_trip(path):
    model = read_model(path, "zones")
    assert vars(model) | {"arrays": None} == vars(MODEL) | {"arrays": None}
    assert (model.arrays["w"] == TRANSPOSED).all()
    assert list(path.parent.iterdir()) == [path]


def test_a_file_cut_anywhere_is_refused(path):
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        assert "cut short" in refusal(path)


def test_other_files_are_refused(path):
    assert "'zones' model, and a 'maneuver' model is needed" in refusal(path, "maneuver")
    assert "No such file" in refusal(path.with_name("absent"))
    assert "not a file" in refusal(path.parent)
    save_file({"w": np.zeros(1)}, path)
    assert "not written by gaze_dynamics" in refusal(path)
    path.write_bytes(pickle.dumps(MODEL))
    assert "not a model file" in refusal(path)


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ({"format_version": 2}, "format version 2 and this release reads 1; upgrade"),
        ({"format_version": 1}, "unusable model: kind"),
        ({}, "'format_version' is missing"),
        ([], "unusable model"),
    ],
)
def test_a_description_that_cannot_be_read_is_refused(path, description, cause):
    save_file({}, path, {"gaze_dynamics": json.dumps(description)})
    assert cause in refusal(path)


def test_the_size_limit_holds_both_ways(path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 100)
    assert "larger than the 100 bytes" in refusal(path)
    with pytest.raises(InputError, match="exceeds"):
        write_model(path, MODEL)
