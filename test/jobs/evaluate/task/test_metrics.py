import numpy as np

from gaze_dynamics.eyes.task.training import Examples
from gaze_dynamics.jobs.evaluate.task import metrics as task
from gaze_dynamics.jobs.evaluate.task.metrics import Judged, fit_without, score_tasks


def test_control_glances_turn_only_none_into_watching():
    cases = [("watching", "none", 4), ("none", "none", 0), ("none", "none", 3)]
    cases += [("reading", "reading", 5)]
    windows = [Judged("drive", "A", 0, truth, answer, 1, n) for truth, answer, n in cases]
    found = score_tasks(windows, ("none", "reading", "watching"), 120).figures
    assert found["before"]["confusion"]["counts"] == [[2, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert found["after"]["confusion"]["counts"] == [[1, 0, 1], [0, 1, 0], [0, 0, 1]]
    assert found["after"]["false_alarms_per_hour"]["value"] == 15


def test_the_paper_trains_on_equally_many_of_each_task_and_never_on_the_driver(monkeypatch):
    people = np.repeat(list("AABBBBCCCC"), 2).reshape(-1, 2)
    examples = Examples(
        "paper",
        120,
        120,
        np.eye(10),
        np.array(list("xyxxxyxxxy")),
        people,
        np.zeros(10, bool),
        0,
    )
    monkeypatch.setattr(task, "fit_task_model", lambda kept, labels: kept)
    kept = fit_without(examples, "A", "xy", balance=True)
    assert sorted(kept.labels) == list("xxyy") and "A" not in kept.people
