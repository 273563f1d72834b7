"""The sections on eye events."""

from collections.abc import Iterator

from gaze_dynamics.jobs.evaluate.sections import (
    Section,
    Summary,
    by_driver,
    comparison,
    confusions,
    label_table,
)

_NAMES = {"network": "The network", "mixture": "The paper's mixture and PCA test"}


def sections(summary: Summary) -> Iterator[Section]:
    detectors = {_NAMES[method]: scores for method, scores in summary["detectors"].items()}
    yield Section(
        "Accuracy",
        "Sample by sample, over the samples that have a label. Blink, closure and loss are one "
        "class, `gap`, since an eye tracker seldom tells them apart.",
        tables=[comparison("Detector", detectors)],
    )
    for name, scores in detectors.items():
        yield Section(
            name,
            "Kappa is Cohen's, of each movement against the other two, over the samples labelled "
            "fixation, saccade or pursuit.",
            [confusions({"": scores})],
            [label_table(scores, "kappa")],
        )
    yield by_driver(next(iter(detectors.values())))
