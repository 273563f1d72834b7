"""How long a takeover takes: a prior from the literature, or the user's fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.state.parameters import StateParameters

Condition = Literal["attentive", "distracted", "drowsy", "asleep"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
_MILDER: dict[Condition, tuple[Condition, ...]] = {
    "attentive": (),
    "distracted": ("attentive",),
    "drowsy": ("attentive",),
    "asleep": ("distracted", "drowsy"),
}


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
    """The time in each condition. None is quicker than in a milder one."""
    prior: dict[Condition, tuple[float, float]] = {
        "attentive": (parameters.attentive_time_s, parameters.attentive_bound_s),
        "distracted": (parameters.distracted_time_s, parameters.distracted_bound_s),
        "drowsy": (parameters.drowsy_time_s, parameters.drowsy_bound_s),
        "asleep": (parameters.asleep_time_s, parameters.asleep_bound_s),
    }
    times = {name: TakeoverTime(*pair, TimeSource.LITERATURE) for name, pair in prior.items()}
    times |= model.fitted if model else {}
    for condition, milder in _MILDER.items():
        expected, bound, source = times[condition]
        for other in map(times.__getitem__, milder):
            if other.expected_s > expected or other.bound_s > bound:
                source = max(source, other.source)  # a fit, if any of it is
            expected, bound = max(expected, other.expected_s), max(bound, other.bound_s)
        floor = parameters.least_fitted_bound_s if milder else 0.0
        times[condition] = TakeoverTime(expected, max(bound, floor, expected), source)
    return times
