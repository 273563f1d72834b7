import numpy as np
from pytest import approx

from gaze_dynamics.dynamics.forecast.alarms import Forecast
from gaze_dynamics.dynamics.forecast.drives import Event
from gaze_dynamics.dynamics.forecast.model import calibrated
from gaze_dynamics.dynamics.forecast.reliability import fit_calibration, reliability

LABELS = "keep", "left"


def test_scores_that_say_twice_too_much_are_calibrated():
    rng, times = np.random.default_rng(0), 10.0 * np.arange(20_000)
    said = rng.uniform(0, 1, len(times))
    events = [Event("left", t, t + 4, t + 5) for t in times[rng.random(len(times)) < said / 2]]
    raw = Forecast(times, np.column_stack([1 - said, said]), events)
    assert reliability([raw], LABELS)["followed"][-1] == approx(0.45, abs=0.03)
    chances = calibrated(raw.scores, fit_calibration([raw], LABELS))
    bins = reliability([raw._replace(scores=chances)], LABELS)
    assert bins["said"] == approx(bins["followed"], abs=0.03)
    assert chances.sum(axis=1) == approx(1)
