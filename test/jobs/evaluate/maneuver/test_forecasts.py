from pytest import approx

from benchmarks.scorers.maneuver_dreyeve import windowed
from gaze_dynamics.dynamics.forecast.alarms import tally
from gaze_dynamics.dynamics.forecast.folds import forecast
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.dynamics.training import LANE_CHANGES
from gaze_dynamics.jobs.evaluate.maneuver.forecasts import mirror_rule


def test_the_mirror_rule_alarms_at_every_check():
    (drive,) = windowed([simulated_drive()])
    counts = tally([forecast(drive, mirror_rule(LANE_CHANGES))], LANE_CHANGES, 1)
    assert counts.leads == approx((4.9, 4.9), abs=0.11)
    assert (counts.true_alarms, counts.false_alarms) == (2, 0)
