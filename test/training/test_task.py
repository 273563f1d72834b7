import numpy as np
import pandas as pd
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.models.task import load_task_model
from support.task_signals import driving, events_of, reading, reading_gaze
from training.task import train_task

TIMES = np.arange(1080) / 30
DESK = {
    "read": reading,
    "browse": lambda times, seed: reading(times, seed)[::-1],
    "watch": lambda times, seed: driving(times / 2, seed)[::-1],
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Synthetic gaze in the layout of the two public sets."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "desktop_activity").mkdir()
    (folder / "dreyeve/drives").mkdir(parents=True)
    desk = []
    for seed in range(3):
        for activity, signal in DESK.items():
            x, y = signal(TIMES, seed)
            desk.append(pd.DataFrame({"subject": f"P{seed}", "activity": activity, "x": x, "y": y}))
        x, y = driving(TIMES, seed)
        drive = pd.DataFrame({"t": TIMES, "x": x, "y": y, "event": "fixation"})
        drive.to_csv(folder / f"dreyeve/drives/{seed:02}.csv.gz")
    pd.concat(desk).to_csv(folder / "desktop_activity/gaze.csv.gz")
    (folder / "dreyeve/drives.csv").write_text("drive,driver\n0,D0\n1,D1\n2,D2\n")
    return folder


@pytest.mark.parametrize("method", ["patterns", "paper"])
def test_it_writes_a_model_that_works_and_its_figures(data, tmp_path, method):
    card = train_task(data, tmp_path / "model", method=method)
    model = load_task_model(tmp_path / "model")
    assert (model.method, model.card, card["people"]) == (method, card, 6)
    assert card["held_out"]["30 s"]["answers"]["reading"] == {"reading": 3}
    if method == "patterns":  # the paper's features would need the table's unit
        assert model.labels[model.probabilities(events_of(reading_gaze())).argmax()] == "reading"


def test_it_keeps_an_existing_file(data, tmp_path):
    (tmp_path / "model").write_text("mine")
    with pytest.raises(InputError, match="model"):
        train_task(data, tmp_path / "model")
    assert (tmp_path / "model").read_text() == "mine"


def test_missing_data_is_named(tmp_path):
    with pytest.raises(InputError, match=r"desktop_activity/gaze\.csv\.gz"):
        train_task(tmp_path, tmp_path / "model")
