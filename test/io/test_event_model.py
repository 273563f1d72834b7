from dataclasses import replace

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.event_model import KIND, SHIPPED, load_event_model, save_event_model
from gaze_dynamics.io.models.file import read_model, write_model
from gaze_dynamics.io.resources import shipped


def test_the_shipped_model_has_a_card_and_survives_saving(tmp_path):
    model = load_event_model()
    assert {"data", "credit", "method", "limits"} <= set(model.card)
    save_event_model(tmp_path / "copy", model)
    copy = load_event_model(tmp_path / "copy")
    assert all(map(np.array_equal, copy.aligned_layers, model.layers))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda layer: layer[1:], "do not fit"),
        (lambda layer: layer * np.nan, "moderate float32"),
        (lambda layer: layer.astype(float), "moderate float32"),
    ],
)
def test_layers_that_the_kernel_could_not_run_are_refused(tmp_path, spoil, message):
    stored = read_model(shipped(SHIPPED), KIND)
    arrays = {**stored.arrays, "judge": spoil(stored.arrays["judge"])}
    write_model(tmp_path / "bad", replace(stored, arrays=arrays))
    with pytest.raises(InputError, match=message):
        load_event_model(tmp_path / "bad")


def test_other_features_are_refused(tmp_path):
    stored = read_model(shipped(SHIPPED), KIND)
    write_model(tmp_path / "bad", replace(stored, features=stored.features[::-1]))
    with pytest.raises(InputError, match="not those of this release"):
        load_event_model(tmp_path / "bad")
