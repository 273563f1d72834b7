"""The sections on gaze zones."""

from collections.abc import Iterator

from gaze_dynamics.jobs.evaluate import figures
from gaze_dynamics.jobs.evaluate.sections import (
    Section,
    Summary,
    by_driver,
    comparison,
    confusions,
    label_table,
)


def sections(summary: Summary) -> Iterator[Section]:
    scores = summary["scores"]
    compared = {"This model": scores}
    if "untrained" in summary:
        compared["The cabin layout alone, untrained"] = summary["untrained"]
    yield Section(
        "Accuracy",
        "Every labelled frame counts, and an unknown answer is a miss. Balanced accuracy, the mean "
        "of the zones' recalls, is what Martin et al. call weighted accuracy.",
        tables=[comparison("Classifier", compared)],
    )
    yield Section(
        "Confusion of the zones",
        "As figure 4 of Martin et al.",
        [confusions({"": scores})],
        [label_table(scores)],
    )
    yield _accumulation(summary)
    yield by_driver(scores)


def _accumulation(summary: Summary) -> Section:
    title = "Gaze accumulation in 5 s windows"
    if "accumulation" in summary["lacks"]:
        return Section(title, summary["lacks"]["accumulation"])
    errors = summary["accumulation"]
    equations = (
        (errors["ratio"], "Eq. 1: estimated over true accumulation, where the zone occurs", 1),
        (errors["false_share"], "Eq. 2: estimated accumulation, where the zone does not occur", 0),
    )
    return Section(
        title,
        f"As figure 5 of Martin et al., over {errors['windows']} windows a second apart. The "
        "dotted line is ideal, the dot is the median and the bar spans the quartiles. Ratios over "
        "3 are drawn at 3. Windows in which an equation is 0 by definition are left out of it.",
        [figures.violins(*equation) for equation in equations if equation[0]],
    )
