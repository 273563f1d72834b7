"""How long a takeover takes: a prior from the literature, or the user's fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.state.parameters import StateParameters

Condition = Literal["attentive", "distracted", "drowsy", "asleep"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)


class TakeoverTime(NamedTuple):
    expected_s: float
    bound_s: float
    source: TimeSource


@dataclass(frozen=True)
class TakeoverModel:
    """The conditions that a user's table had enough takeovers for."""

    fitted: Mapping[Condition, TakeoverTime]


def takeover_times(
    parameters: StateParameters, model: TakeoverModel | None
) -> dict[Condition, TakeoverTime]:
    """The time in each condition. None is quicker than the attentive driver's."""
    prior: dict[Condition, tuple[float, float]] = {
        "attentive": (parameters.attentive_time_s, parameters.attentive_bound_s),
        "distracted": (parameters.distracted_time_s, parameters.distracted_bound_s),
        "drowsy": (parameters.drowsy_time_s, parameters.drowsy_bound_s),
        "asleep": (parameters.asleep_time_s, parameters.asleep_bound_s),
    }
    times = {name: TakeoverTime(*pair, TimeSource.LITERATURE) for name, pair in prior.items()}
    times |= model.fitted if model else {}
    attentive = times["attentive"]
    for condition, (expected, bound, source) in times.items():
        if condition != "attentive":
            bound = max(bound, parameters.least_fitted_bound_s)
        expected = max(expected, attentive.expected_s)
        times[condition] = TakeoverTime(expected, max(bound, attentive.bound_s, expected), source)
    return times
