from dataclasses import replace

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models.pupil import load_pupil_model, write_pupil_model


def test_the_shipped_model_loads_and_has_a_card():
    card = load_pupil_model().card
    assert {"data", "credit", "method", "limits"} <= set(card)
    assert "Synthetic" in card["data"]


@pytest.mark.parametrize("bias", [None, np.zeros(3), np.full(16, np.nan)])
def test_missing_or_wrong_weights_are_refused(tmp_path, bias):
    model = load_pupil_model()
    arrays = {**model.arrays, "search.0.bias": bias}
    kept = {name: array for name, array in arrays.items() if array is not None}
    write_pupil_model(tmp_path / "bad", replace(model, arrays=kept))
    with pytest.raises(InputError, match=r"bad: unusable model: .*search\.0\.bias"):
        load_pupil_model(tmp_path / "bad")
