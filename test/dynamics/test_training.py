from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from benchmarks.datasets.dreyeve import read_dreyeve
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.dynamics.forecast.alarms import alarming
from gaze_dynamics.dynamics.forecast.drives import run_windower
from gaze_dynamics.dynamics.forecast.folds import out_of_fold
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.dynamics.training import fit_model, scorer_of, thresholds_of
from gaze_dynamics.dynamics.windower.stage import WindowerParameters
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
        def score(drive):
            assert seen and drive.driver not in {other.driver for other in seen}
            return np.zeros((len(drive.times), 3))

        return score

    assert len(out_of_fold(drives, learn)) == len(drives)


def test_too_little_data_is_named(drives):
    with pytest.raises(InputError, match="too few examples of 'left'"):
        fit_model([drives[0].pick(slice(150))])
    with pytest.raises(InputError, match="too few examples of 'u_turn'"):
        fit_model(drives, ("keep", "u_turn"))


def test_one_driver_is_enough(drives):
    model = fit_model([replace(drive, driver="alone") for drive in drives])
    forecasts = predict(model, simulated_drive(99).samples())
    assert [forecasts[index].alarm for index in (100, 230, 450)] == ["", "left", "right"]


def test_a_turn_is_learned_from_looks_through_the_windshield():
    def turning(seed):
        drive = simulated_drive(seed)
        zones = np.where(drive.zones == Zone.LEFT, Zone.LEFT_WINDSHIELD, Zone.FRONT)
        events = (drive.events[0]._replace(label="turn_left"),)
        return replace(drive, driver=f"D{seed % 2}", zones=zones, events=events)

    drives = [run_windower(turning(seed), WindowerParameters()) for seed in range(8)]
    forecasts = predict(fit_model(drives, ("keep", "turn_left")), turning(99).samples())
    assert [forecasts[index].alarm for index in (100, 230, 450)] == ["", "turn_left", ""]


def test_azimuth_is_learned_where_it_tells_more_than_checks():
    def unchecked(seed):
        drive = simulated_drive(seed)
        times, zones = drive.stamps / 1e9, np.full(len(drive.stamps), Zone.FRONT)
        azimuths = 0.1 * (abs(times - 23) < 1) - 0.1 * (abs(times - 45) < 1)
        speeds = np.full(len(times), 20.0)
        return replace(drive, driver=f"D{seed % 2}", zones=zones, azimuths=azimuths, speeds=speeds)

    drives = [run_windower(unchecked(seed), WindowerParameters()) for seed in range(8)]
    model = fit_model(drives)
    assert [refinement.cues for refinement in model.refinements] == [("azimuth",)]
    columns = alarming(scorer_of(model)(drives[0]), thresholds_of(model, drives[0]))
    assert columns[[100, 235, 455]].tolist() == [0, 1, 2]


def test_speed_is_fitted_where_the_drives_have_it(drives):
    assert fit_model(drives).speed_effect is None
    waiting_at_first = [replace(d, speeds=np.where(d.times < 15, 0.0, 20.0)) for d in drives]
    factors = fit_model(waiting_at_first).speed_effect.factors
    assert factors[0] < factors[-1] / 10 and list(factors) == sorted(factors)


@pytest.mark.slow
def test_the_shipped_model_is_what_training_gives(shared_data):
    drives = [run_windower(d, WindowerParameters()) for d in read_dreyeve(shared_data / "dreyeve")]
    fresh, shipped = fit_model(drives), load_maneuver_model()
    assert fresh.threshold == approx(shipped.threshold, abs=0.02)
    assert fresh.speed_effect.factors == approx(shipped.speed_effect.factors, rel=0.1)
    assert [r.cues for r in fresh.refinements] == [r.cues for r in shipped.refinements]
    refined = [scorer_of(model)(drives[1]) for model in (fresh, shipped)]
    assert abs(refined[0] - refined[1]).mean() < 0.01
    samples = scanpath((Zone.FRONT, 5), (Zone.LEFT, 1), (Zone.FRONT, 3), (Zone.REARVIEW, 1))
    for ours, theirs in zip(predict(fresh, samples), predict(shipped, samples), strict=True):
        assert ours.probabilities == approx(theirs.probabilities, abs=0.03, nan_ok=True)
        assert ours.fitness == approx(theirs.fitness, abs=1e-4, nan_ok=True)
