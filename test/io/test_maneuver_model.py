import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import VehicleState, Zone
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.stage import ManeuverPredictor
from gaze_dynamics.io.maneuver_model import (
    SHIPPED,
    VERSION,
    load_maneuver_model,
    save_maneuver_model,
)
from gaze_dynamics.io.models.file import read_model, write_model
from gaze_dynamics.io.resources import shipped
from support.scanpaths import predict, scanpath, window

# Never write this file again: it stands for the models that users already have. It holds one split,
# a logit of -2 or 2 about a left glance of 0.5 s, and means of 0 and 0.2 with a variance of 0.009.
VERSION_1 = Path(__file__).with_name("maneuver_v1.safetensors")
# Nor this. It adds a calibration that halves each score, a threshold of 0.3, and a refinement on
# steering with the same split and twice the odds.
VERSION_2 = Path(__file__).with_name("maneuver_v2.safetensors")
STORED = read_model(VERSION_1, "maneuver")


def test_a_version_1_model_opens_and_gives_its_answers():
    looks = scanpath((Zone.FRONT, 5), (Zone.LEFT_SHOULDER, 1), rate=10)
    forecasts = predict(load_maneuver_model(VERSION_1), looks)
    before, after = forecasts[49], forecasts[-1]
    assert (after.labels, before.alarm, after.alarm) == (("keep", "left"), "", "left")
    assert before.probabilities[0] == after.probabilities[1] == approx(1 / (1 + np.exp(-2)))
    assert after.fitness == approx([np.exp(-2), 1])


def test_a_version_2_model_calibrates_its_refinement_as_its_other_trees():
    looks = scanpath((Zone.FRONT, 5), (Zone.LEFT_SHOULDER, 1), rate=10)
    dynamics = replace(window(looks)[0][-1], frame_id="cabin")
    predictor = ManeuverPredictor(load_maneuver_model(VERSION_2), PredictorParameters())
    predictor.step(VehicleState(stamp=dynamics.stamp, speed=20.0, steering_wheel_angle=0.0))
    (forecast,) = predictor.step(dynamics)
    assert (forecast.alarm, forecast.cues) == ("left", ("speed", "steering"))
    assert forecast.gaze_probabilities[1] == approx(0.5 / (1 + np.exp(-2)))
    assert forecast.probabilities[1] == approx(0.5 / (1 + np.exp(-2) / 2))


def test_saving_loses_nothing(tmp_path):
    save_maneuver_model(tmp_path / "copy", load_maneuver_model())
    assert (tmp_path / "copy").read_bytes() == shipped(SHIPPED).read_bytes()


def test_loading_needs_no_training_library():
    code = (  # numba imports SciPy if it can, so these are barred instead of looked for
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'pandas', 'scipy']));"
        "import gaze_dynamics.dynamics.forecast.stage, gaze_dynamics.io.maneuver_model as m;"
        "m.load_maneuver_model()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trends": []}, "do not match its features"),
        ({"trends": ["pulse_4s"] * 99}, "does not know the trend"),
        ({"odds": 0}, "out of range"),
        ({"threshold": 7}, "threshold"),
    ],
)
def test_a_refinement_whose_parts_disagree_is_refused(tmp_path, change, cause):
    stored = read_model(shipped(SHIPPED), "maneuver", VERSION)
    settings = stored.settings | {"refinements": [stored.settings["refinements"][0] | change]}
    write_model(tmp_path / "odd", replace(stored, settings=settings))
    with pytest.raises(InputError, match=f"odd: unusable model: .*{cause}"):
        load_maneuver_model(tmp_path / "odd")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"features": ("pupil_size:left",)}, "does not know the feature 'pupil_size:left'"),
        ({"features": ()}, "trees do not match"),
        ({"labels": ("keep", "left", "right")}, "trees do not match"),
        ({"labels": ("keep", "keep")}, "repeated"),
        ({"settings": STORED.settings | {"threshold": 7}}, "threshold"),
        ({"settings": STORED.settings | {"fitness_features": ["duration:lap"] * 2}}, "behaviours"),
        (
            {"settings": STORED.settings | {"speed_effect": {"speeds": [0], "factors": [-1]}}},
            "speed effect",
        ),
        ({"arrays": {}}, "is missing"),
        ({"settings": STORED.settings | {"for_camera": {"threshold": 0.1}}}, "is missing"),
        ({"arrays": STORED.arrays | {"trees.roots": np.array([3], np.int32)}}, "out of range"),
        ({"arrays": STORED.arrays | {"trees.children": np.zeros((3, 2), np.int32)}}, "cycle"),
        ({"arrays": STORED.arrays | {"trees.threshold": np.zeros(2)}}, "wrong type or shape"),
    ],
)
def test_a_model_whose_parts_disagree_is_refused(tmp_path, change, cause):
    write_model(tmp_path / "odd", replace(STORED, **change))
    with pytest.raises(InputError, match=f"odd: unusable model: .*{cause}"):
        load_maneuver_model(tmp_path / "odd")
