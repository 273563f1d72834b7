import json

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.train_maneuver import train_maneuver
from gaze_dynamics.pipeline.config import Config
from support.recordings import read_table
from support.studies import MOMENTS, write_study

LABELS = ("merge_left", "exit")


@pytest.mark.parametrize("side", ["left", "right"])
def test_any_labels_are_learned_and_alarm_under_their_own_names(tmp_path, side):
    manifest, model = write_study(tmp_path, ["maneuver"], 2, LABELS), tmp_path / "model"
    content = json.loads(manifest.read_text())
    content["defaults"]["settings"] = {"drive_side": side}
    manifest.write_text(json.dumps(content))
    with (tmp_path / "drive0_labels.csv").open("a") as table:
        table.write("5,6,U-turn,maneuver\n")
    warnings = []
    card = train_maneuver(manifest, model, warn=warnings.append)
    assert load_maneuver_model(model).card == card
    assert card["examples"] == {"exit": 6, "merge_left": 6}
    assert warnings == ["not learned, as each label needs 5 maneuvers: `u_turn` has 1"]
    config = Config(maneuver_model=model, drive_side=side)
    analyze(tmp_path / "drive1.csv", tmp_path / "out", config=config)
    rows = read_table(tmp_path / "out/maneuvers.csv")
    for moment, label in zip(MOMENTS, LABELS * 3, strict=True):
        before = [row for row in rows if moment - 2 < float(row["t"]) < moment]
        assert {row["alarm"] for row in before} - {""} == {label}


def test_too_few_maneuvers_are_counted(tmp_path):
    with pytest.raises(InputError, match="needs 5 maneuvers, and `left` has 3, `right` has 3"):
        train_maneuver(write_study(tmp_path, ["maneuver"], 1), tmp_path / "model")


def test_an_earlier_model_is_kept(tmp_path):
    (tmp_path / "model").write_text("earlier")
    with pytest.raises(InputError, match="already exists"):
        train_maneuver(write_study(tmp_path, ["maneuver"], 1), tmp_path / "model")
    assert (tmp_path / "model").read_text() == "earlier"
