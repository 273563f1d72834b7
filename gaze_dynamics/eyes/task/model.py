"""A trained task model: from a window of eye events to the probability of each label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from gaze_dynamics.core.records import EyeEvent
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task import statistics
from gaze_dynamics.eyes.task.classifiers import Perceptron, Svm
from gaze_dynamics.eyes.task.patterns import layout, pattern_features
from gaze_dynamics.eyes.task.quality import usable_trace
from gaze_dynamics.eyes.task.trace import RATE, samples_in, to_trace

Method = Literal["patterns", "paper"]
SHORTEST_WINDOW_S, LONGEST_WINDOW_S = 4.0, 600.0


def feature_names(method: Method) -> tuple[str, ...]:
    return statistics.NAMES if method == "paper" else layout().names


def check_windows(shortest_s: float, longest_s: float) -> None:
    if not SHORTEST_WINDOW_S <= shortest_s <= longest_s <= LONGEST_WINDOW_S:
        raise ValueError(
            f"windows must last from {SHORTEST_WINDOW_S:g} to {LONGEST_WINDOW_S:g} s, "
            f"not from {shortest_s:g} to {longest_s:g} s"
        )


@dataclass(frozen=True, eq=False)
class TaskModel:
    """A classifier with its labels and window lengths. Inconsistent parts raise ValueError."""

    labels: tuple[str, ...]  # `none` is the class without a visual task
    classifier: Perceptron | Svm
    shortest_window_s: float
    window_s: float  # the longest that it uses
    card: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_windows(self.shortest_window_s, self.window_s)
        sizes = len(feature_names(self.method)), len(self.labels)
        if (self.classifier.features, self.classifier.classes) != sizes or len(self.labels) < 2:
            raise ValueError("the classifier does not match the features and two or more labels")

    @property
    def method(self) -> Method:
        return "paper" if isinstance(self.classifier, Svm) else "patterns"

    def warm_up(self) -> None:
        """Run each kernel once, so that no live answer waits for the compiler."""
        times = np.arange(-2 * RATE, 0) / RATE
        event = EyeEvent(stamp=0, offsets=times, azimuth=times, elevation=times)
        pattern_features(to_trace(*samples_in([event], 2)))

    def probabilities(self, events: Sequence[EyeEvent]) -> Floats | None:
        """Return each label's probability, or None if the events fail `quality.usable_trace`."""
        trace = usable_trace(events, self.shortest_window_s, self.window_s)
        if trace is None:
            return None
        with np.errstate(all="ignore"):  # absurd values in an event or a model end in None
            paper = self.method == "paper"
            row = statistics.event_statistics(events) if paper else pattern_features(trace)
            shares = self.classifier.probabilities(row)
        return shares if np.isfinite(shares).all() else None
