import numpy as np
from pytest import approx

from gaze_dynamics.dynamics.forecast.alarms import Forecast, lowest_threshold, tally
from gaze_dynamics.dynamics.forecast.drives import Event

LABELS = ("keep", "left", "right")
TIMES = np.arange(36_001) / 10


def an_hour(raised, events=()):
    scores = np.zeros((len(TIMES), 3))
    for label, start, end, score in raised:
        scores[round(start * 10) : round(end * 10), LABELS.index(label)] = score
    return [Forecast(TIMES, scores, events)]


def test_an_alarm_that_stays_on_counts_every_five_seconds():
    assert tally(an_hour([("left", 10, 21, 1)]), LABELS, 0.5).false_per_hour == 3


def test_alarms_are_matched_by_time_and_side():
    events = [Event("left", t - 1, t, t + 1) for t in (3, 100, 200, 300, 400, 500)]
    raised = [
        ("left", 2, 3, 1),  # too early in the drive to be scored, but not false
        ("left", 97, 98, 1),
        ("left", 199.5, 200, 1),
        ("left", 300.5, 301, 1),  # late: neither a hit nor false
        ("right", 398, 399, 1),
        ("left", 494, 495, 1),
    ]
    counts = tally(an_hour(raised, events), LABELS, 0.5)
    assert counts.leads == approx((3, 0.5, np.nan, np.nan, np.nan), nan_ok=True)
    assert (counts.recall(), counts.recall(1), counts.false_alarms) == (0.4, 0.2, 2)


def test_a_withheld_forecast_never_alarms():
    assert tally(an_hour([("left", 0, 4000, np.nan)]), LABELS, 0).false_alarms == 0


def test_the_threshold_is_the_lowest_within_the_budget():
    forecasts = an_hour([("right", 10 * k, 10 * k + 1, k / 10) for k in range(1, 10)])
    assert 0.6 < lowest_threshold(forecasts, LABELS, 3) < 0.602


def test_a_hole_in_the_recording_is_no_time_driven():
    times = np.r_[TIMES, TIMES + 7200]
    assert tally([Forecast(times, np.zeros((len(times), 3)), ())], LABELS, 0.5).hours == approx(2)
