import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models.file import ModelFile, write_model
from gaze_dynamics.io.models.takeover import load_takeover_model


@pytest.mark.parametrize(
    ("kind", "labels", "times"),
    [
        ("zones", ("attentive",), [2, 4]),
        ("takeover", ("cheerful",), [2, 4]),
        ("takeover", ("attentive",), [2, 1]),
        ("takeover", ("attentive",), [-2, 4]),
        ("takeover", ("attentive",), [2, np.nan]),
        ("takeover", ("attentive", "drowsy"), [2, 4]),
    ],
)
def test_an_unusable_model_is_refused_by_name(tmp_path, kind, labels, times):
    path = tmp_path / "odd.safetensors"
    write_model(path, ModelFile(kind, (), labels, {}, {"times": np.array(times, float)}))
    with pytest.raises(InputError, match=r"odd\.safetensors: unusable model"):
        load_takeover_model(path)


@pytest.mark.parametrize("least", [{"cheerful": 3}, {"drowsy": -1}, {"drowsy": "long"}, {}, 4])
def test_so_is_one_with_unusable_least_bounds(tmp_path, least):
    path, arrays = tmp_path / "odd.safetensors", {"times": np.zeros((0, 2))}
    write_model(path, ModelFile("takeover", (), (), {}, arrays, {"least_bounds_s": least}, 2))
    with pytest.raises(InputError, match=r"odd\.safetensors: unusable model"):
        load_takeover_model(path)
