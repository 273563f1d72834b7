import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from gaze_dynamics.jobs.train_maneuver import train_maneuver
from support.dreyeve import write_dreyeve


def test_training_writes_a_model_with_its_held_out_figures(tmp_path):
    ahead = ("fixation", "scene", 900, 390)
    left, right = (("fixation", f"{side}_mirror", 1, 10) for side in ("left", "right"))
    # A check ends at each multiple of 40 s. Four lane changes follow one; the last has none.
    sides = ["left", "right", "left", "right", "left"]
    maneuvers = [
        (f"lane_change_{side}", 40 * k + 1, 40 * k + 2, 40 * k + 3)
        for k, side in enumerate(sides, 1)
    ]
    write_dreyeve(tmp_path, [[ahead, left, ahead, right] * 2 + [ahead] * 2] * 3, maneuvers)
    card = train_maneuver(tmp_path, tmp_path / "model")
    assert load_maneuver_model(tmp_path / "model").card == card
    figures = card["held_out"]["trees, set for 20/h"]
    assert (figures["maneuvers"], figures["recall"], figures["recall_1s_early"]) == (15, 0.8, 0.8)
    assert figures["false_alarms_per_hour"] <= 20
    assert list(figures["by_driver"]) == ["D1", "D2", "D3"] and "DR(eye)VE" in card["data"]


def test_an_earlier_model_is_kept(tmp_path):
    (tmp_path / "model").write_text("earlier")
    with pytest.raises(InputError, match="already exists"):
        train_maneuver(tmp_path, tmp_path / "model")
    assert (tmp_path / "model").read_text() == "earlier"
