import numpy as np

from gaze_dynamics.core.records import Maneuver, Zone
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.report.page import Report
from gaze_dynamics.report.panels.forecast import MAX_LISTED_ALARMS


def test_silence_counts_as_unknown_and_not_as_the_last_zone():
    report = Report()
    for index in (*range(50), 100):
        report.add(logged_zone(index * TICK, Zone.FRONT))
    shares = report.summary()["zone_shares"]
    assert (shares["front"], shares["unknown"]) == (0.5, 0.5)


def test_hours_of_restless_gaze_make_a_small_page():
    report, rng = Report(), np.random.default_rng(0)
    for second, zone in enumerate(rng.integers(len(Zone), size=3 * 3600)):
        report.add(logged_zone(second * SECOND, Zone(zone)))
        forecast = Maneuver(stamp=second * SECOND, labels=("keep", "left", "right"))
        forecast.probabilities, forecast.alarm = rng.random(3), "left" * (second % 2)
        report.add(forecast)
    summary = report.summary()
    assert summary["alarm_counts"] == {"left": 5400} and len(summary["alarms"]) == MAX_LISTED_ALARMS
    summary |= {"title": "", "simulated": False, "complete": True, "warnings": []}
    assert len(report.render(summary)) < 400_000
