"""A study's secondary tasks, window by window, before and after the control-glance step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.eyes import NO_TASK
from gaze_dynamics.eyes.task.from_movements import WATCHING
from gaze_dynamics.eyes.task.model import TaskModel
from gaze_dynamics.eyes.task.training import Examples, fit_task_model
from gaze_dynamics.jobs.evaluate.findings import PREDICTIONS, UNKNOWN, Findings, Lacking, Rows
from gaze_dynamics.jobs.evaluate.scores import classification, rate
from gaze_dynamics.jobs.evaluate.task.answers import Answer, sureness


class Judged(NamedTuple):
    """One window of a recording, with its true task and the classifier's answer."""

    recording: str
    driver: str
    start_s: float
    truth: str
    answer: str
    probability: float
    control_glances: int
    reported: str = UNKNOWN  # the answer if confident, else visual_task or unknown

    @property
    def corrected(self) -> str:
        return WATCHING if self.answer == NO_TASK and self.control_glances else self.answer


def fit_without(examples: Examples, driver: str, labels: Sequence[str], balance: bool) -> TaskModel:
    """Fit a task model to every driver but `driver`.

    `balance` subsamples each label to the size of the rarest, as the paper does.
    """
    others = examples.without([driver])
    if balance:
        rows = [np.flatnonzero(others.labels == label) for label in labels]
        random, fewest = np.random.default_rng(0), min(map(len, rows))
        if fewest:
            kept = np.sort(np.concatenate([random.choice(own, fewest, False) for own in rows]))
            others = others.pick(kept)
    try:
        return fit_task_model(others, labels)
    except InputError as error:
        cause = str(error).removeprefix("task model: ")
        raise Lacking(f"In windows of {examples.window_s:g} s without {driver}, {cause}.") from None


def score_tasks(windows: Sequence[Judged], labels: Sequence[str], window_s: float) -> Findings:
    """Score windows of `window_s` seconds, before and after the step for control glances."""
    rows = Rows((*Judged._fields, "after_control_glances"), ((*w, w.corrected) for w in windows))
    findings = Findings({"window_s": window_s}, tables={PREDICTIONS: rows})
    findings.figures["before"] = task_scores(windows, labels, window_s)
    findings.figures["reported"] = sureness(
        [Answer(w.driver, w.truth, w.answer, w.probability, w.reported) for w in windows]
    )
    if {NO_TASK, WATCHING} <= set(labels):
        corrected = [window._replace(answer=window.corrected) for window in windows]
        findings.figures["after"] = task_scores(corrected, labels, window_s)
    else:
        findings.lacks["after"] = (
            f"There is no table after the control-glance step, which takes the labels `{NO_TASK}` "
            f"(the paper's music) and `{WATCHING}` (its movie); map your own words to those."
        )
    if not any(window.truth == NO_TASK for window in windows):
        findings.lacks["false_alarms"] = f"False alarms take time that is labelled `{NO_TASK}`."
    return findings


def task_scores(
    windows: Sequence[Judged], labels: Sequence[str], window_s: float
) -> dict[str, Any]:
    """Return the classification scores, and the false alarms per hour of time without a task."""
    scores = classification(((w.driver, w.truth, w.answer) for w in windows), labels)
    idle = [
        [w.answer for w in windows if (w.driver, w.truth) == (driver, NO_TASK)]
        for driver in scores["by_driver"]
    ]
    alarms = [sum(answer not in (NO_TASK, UNKNOWN) for answer in own) for own in idle]
    hours = [len(own) * window_s / 3600 for own in idle]
    return scores | {"false_alarms_per_hour": rate(alarms, hours)}
