import json

from gaze_dynamics.core.records import Glance, SecondaryTask, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.report.page import Report
from gaze_dynamics.report.panels.glances import MAX_LISTED_TASKS


def test_analyze_measures_the_drive_and_tests_the_task_in_it(tmp_path):
    zones = ["front"] * 200 + (["center_stack"] * 30 + ["front"] * 5) * 10 + ["front"] * 200
    rows = (f"{index / 10},{zone}" for index, zone in enumerate(zones))
    (tmp_path / "log.csv").write_text("\n".join(["t,zone", *rows]))
    analyze(tmp_path / "log.csv", tmp_path / "out")
    glances = json.loads((tmp_path / "out/summary.json").read_text())["glances"]
    assert (glances["off_road"]["count"], glances["off_road"]["mean_s"]) == (10, 3)
    (task,) = glances["tasks"]
    assert task["nhtsa"]["verdict"] == "fail" and task["unknown_share"] == 0
    assert 20 < task["off_road"]["total_s"] < 30
    page = (tmp_path / "out/report.html").read_text()
    assert "ISO 15007" in page and "visual_task, from t =" in page


def test_endless_tasks_are_counted_but_not_all_kept():
    report = Report()
    for second in range(1, 2001):
        report.add(SecondaryTask(stamp=second * SECOND, task=("none", "reading")[second % 2]))
        report.add(Glance(stamp=second * SECOND, zone=Zone(1 + second % 2), duration=1.0))
    summary = report.summary()["glances"]
    assert (summary["task_count"], len(summary["tasks"])) == (1000, MAX_LISTED_TASKS)


def test_a_glance_does_not_run_on_across_a_jump_of_the_clock():
    report = Report()
    for end in (100, 10):
        report.add(Glance(stamp=end * SECOND, zone=Zone.LAP, duration=1.5))
    assert report.summary()["glances"]["off_road"]["longest_s"] == 1.5
