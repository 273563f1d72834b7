"""The sections on the secondary task."""

from collections.abc import Iterator

from gaze_dynamics.jobs.evaluate import figures
from gaze_dynamics.jobs.evaluate.sections import (
    Section,
    Summary,
    Table,
    by_driver,
    comparison,
    confusions,
    label_table,
    sweep_line,
)

_STEPS = {"before": "Before the control-glance step", "after": "After the control-glance step"}


def sections(summary: Summary) -> Iterator[Section]:
    lacks = summary["lacks"]
    steps = {title: summary[step] for step, title in _STEPS.items() if step in summary}
    if steps:
        final = [*steps.values()][-1]
        alarms = [[title, s["false_alarms_per_hour"]] for title, s in steps.items()]
        yield Section(
            f"Accuracy on {summary['window_s']:g} s of eye movements",
            "A window that is too gappy or noisy to judge is unknown, and a miss. "
            + lacks.get("false_alarms", "A false alarm is a window of `none` named as a task."),
            tables=[
                comparison("Answers", steps),
                *[Table(["Answers", "False alarms an hour"], alarms)]
                * ("false_alarms" not in lacks),
            ],
        )
        yield Section(
            "Confusion of the tasks",
            "As tables 1 and 2 of Braunagel et al. "
            + lacks.get(
                "after",
                "The step turns `none` into `watching` where the saccades show looks from the "
                "display to the road and back. The scores are those after it.",
            ),
            [confusions(steps)],
            [label_table(final)],
        )
        yield _sweep(summary)
        yield by_driver(final)
    else:
        yield Section("Recognising the task", lacks["before"])
    yield _nhtsa(summary)


def _sweep(summary: Summary) -> Section:
    title, sweep = "Length of the window", summary.get("sweep")
    if not sweep:
        return Section(title, summary["lacks"]["sweep"])
    points = {each["window_s"]: each for each in sweep["windows"]}
    line = sweep_line(
        "Balanced accuracy", 1, {s: p["balanced_accuracy"] for s, p in points.items()}
    )
    return Section(
        title,
        " ".join(["Before the control-glance step; the band is the interval.", *sweep["left_out"]]),
        [figures.lines({"": [line]}, "Window (s)", "Balanced accuracy")],
        [comparison("Window", {f"{length:g} s": scores for length, scores in points.items()})],
    )


def _nhtsa(summary: Summary) -> Section:
    title = "NHTSA visual-manual test of the annotated tasks"
    if "nhtsa" in summary["lacks"]:
        return Section(title, summary["lacks"]["nhtsa"])
    headings = "Mean glance, at most 2 s", "Over 2 s, at most 15%", "Total, at most 12 s"
    rows = [
        [task, found["drivers"], *map(_drivers, found["criteria"].values()), found["verdict"]]
        for task, found in summary["nhtsa"].items()
    ]
    return Section(
        title,
        "Each driver's first span of a task is tested; glance_tests.csv has every span. The "
        "guidelines ask that 21 of 24 drivers meet each criterion, and the verdict asks for that "
        "share of yours. It is a guide only: they prescribe 24 drivers, by age, in a simulator.",
        tables=[Table(["Task", "Drivers", *headings, "Verdict"], rows)],
    )


def _drivers(verdicts: Summary) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items() if count)
