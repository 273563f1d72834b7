from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.dynamics.alarms import alarming
from gaze_dynamics.dynamics.drives import run_windower
from gaze_dynamics.dynamics.features import Features
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.dynamics.training import fit_model, forecast, out_of_fold
from gaze_dynamics.dynamics.windower import WindowerParameters
from gaze_dynamics.io.dreyeve import read_dreyeve
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from support.scanpaths import predict, scanpath


@pytest.fixture(scope="module")
def drives():
    simulated = (replace(simulated_drive(seed), driver=f"D{seed % 4}") for seed in range(8))
    return [run_windower(drive, WindowerParameters()) for drive in simulated]


@pytest.mark.parametrize("descriptor", ["accumulation", "duration", "duration+frequency"])
def test_any_labels_with_each_descriptor(drives, descriptor):
    names = {"left": "overtake", "right": "exit_right"}
    renamed = [
        replace(d, events=tuple(e._replace(label=names[e.label]) for e in d.events)) for d in drives
    ]
    model = fit_model(renamed, ("cruise", *names.values()), descriptor)
    assert {name.split(":")[0] for name in model.fitness_features} == set(descriptor.split("+"))
    forecasts = predict(model, simulated_drive(99).samples())
    for index, label in ((100, "cruise"), (230, "overtake"), (450, "exit_right")):
        assert model.labels[forecasts[index].fitness.argmax()] == label
        assert model.labels[forecasts[index].probabilities.argmax()] == label


def test_no_drive_is_scored_by_a_model_that_saw_its_driver(drives):
    def learn(seen):
        def score(flat):
            (driver,) = {drive.driver for drive in drives if drive.flat is flat}
            assert seen and driver not in {drive.driver for drive in seen}
            return np.zeros((len(flat), 3))

        return score

    assert len(out_of_fold(drives, learn)) == len(drives)


def test_too_little_data_is_named(drives):
    with pytest.raises(InputError, match="two drivers"):
        fit_model(drives[:1])
    with pytest.raises(InputError, match="too few examples of 'u_turn'"):
        fit_model(drives, ("keep", "u_turn"))


def test_what_is_scored_is_what_the_live_stage_says():
    model, drive = load_maneuver_model(), simulated_drive()
    features = Features(model.features)
    scores = forecast(
        run_windower(drive, WindowerParameters()),
        lambda flat: model.trees.probabilities(features(flat)),
    ).scores
    live = predict(model, drive.samples())
    assert np.array([f.probabilities for f in live]) == approx(scores, nan_ok=True)
    columns = alarming(scores, model.threshold)
    assert [f.alarm or "keep" for f in live] == [model.labels[column] for column in columns]


def test_speed_is_fitted_where_the_drives_have_it(drives):
    assert fit_model(drives).speed_effect is None
    waiting_at_first = [replace(d, speeds=np.where(d.times < 15, 0.0, 20.0)) for d in drives]
    factors = fit_model(waiting_at_first).speed_effect.factors
    assert factors[0] < factors[-1] / 10 and list(factors) == sorted(factors)


def test_the_shipped_model_is_what_training_gives(shared_data):
    drives = [run_windower(d, WindowerParameters()) for d in read_dreyeve(shared_data / "dreyeve")]
    fresh, shipped = fit_model(drives), load_maneuver_model()
    assert fresh.threshold == approx(shipped.threshold, abs=0.02)
    assert fresh.speed_effect.factors == approx(shipped.speed_effect.factors, rel=0.1)
    samples = scanpath((Zone.FRONT, 5), (Zone.LEFT, 1), (Zone.FRONT, 3), (Zone.REARVIEW, 1))
    for ours, theirs in zip(predict(fresh, samples), predict(shipped, samples), strict=True):
        assert ours.probabilities == approx(theirs.probabilities, abs=0.03, nan_ok=True)
        assert ours.fitness == approx(theirs.fitness, abs=1e-4, nan_ok=True)
