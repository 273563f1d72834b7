import numpy as np

from gaze_dynamics.dynamics.forecast.alarms import Forecast
from gaze_dynamics.dynamics.forecast.drives import Event
from gaze_dynamics.jobs.evaluate.maneuver.alarms import Driven, alarm_figures, lead_table

LABELS = ("keep", "left", "right")


def test_an_hour_worked_by_hand():
    times = np.arange(3601.0)
    scores = np.zeros((len(times), 3))
    scores[[97, 500, 600], 1] = scores[297, 1] = scores[199, 2] = 1  # 297 is to the wrong side
    moments = {100: "left", 200: "right", 300: "right"}
    events = [Event(label, t - 1, t, t + 1) for t, label in moments.items()]
    drives = [Driven("drive", "A", Forecast(times, scores, events), 0.5)]
    found = alarm_figures(drives, LABELS)
    names = "recall", "precision", "false_alarms_per_hour", "mean_lead_s"
    assert [found[name]["value"] for name in names] == [0.6667, 0.4, 3, 2]
    assert [found["labels"]["right"][name]["value"] for name in names] == [0.5, 1, 0, 1]
    leads = [row[-2:] for row in lead_table({"model": drives}, LABELS).rows]
    np.testing.assert_equal(leads, [(100, 3), (200, 1), (300, np.nan)])
