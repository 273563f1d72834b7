"""Takeover times and their 95% bounds, from takeovers that had different time budgets.

Drivers take less time when given less. So a takeover with a short budget, like one that was never
completed, shows only that an unhurried driver would have taken at least that long. Either can
raise a bound, and neither can lower one.
"""

from collections.abc import Iterator, Sequence
from math import exp, inf, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.state.takeover import TakeoverTime

MIN_TAKEOVERS = 10
_COVERAGE = 0.95
_CAUTIOUS_COVERAGE = 0.99
_ONE_BEYOND_IN = 20
_ALIKE = 0.8  # two budgets count as the same if the shorter is at least this share of the longer
_ROUNDING = 1e-9


class Measured(NamedTuple):
    """One takeover."""

    time_s: float
    completed: bool = True  # if not, it lasted at least `time_s`
    budget_s: float = inf


class Fit(NamedTuple):
    """The time for takeovers with alike budgets."""

    takeovers: Sequence[Measured]
    time: TakeoverTime
    is_open: bool  # too many were never completed to tell where the slowest 5% begin

    @property
    def budgets_s(self) -> tuple[float, float]:
        budgets = [takeover.budget_s for takeover in self.takeovers]
        return min(budgets), max(budgets)


class ConditionFit(NamedTuple):
    """What the takeovers of one condition show."""

    by_budget: list[Fit]  # the longest budgets first
    basis: Fit | None  # the one that replaces the default times, if any may
    least_bound_s: float  # what the other takeovers demand of the bound; 0 if there are none


def fit_condition(takeovers: Sequence[Measured], default_bound_s: float) -> ConditionFit:
    """Fit the longest budgets that have enough takeovers, unless those are urgent.

    A budget is urgent if it is under the default bound, since the driver then had no chance to
    show that they need that long. Other takeovers are never pooled with the basis, where quick ones
    would outnumber the slow ones. They give a least bound instead, which more of them only raise.
    """
    unhurried = [takeover for takeover in takeovers if takeover.budget_s >= default_bound_s]
    urgent = [takeover for takeover in takeovers if takeover.budget_s < default_bound_s]
    fits = list(_fits(unhurried))
    basis = fits[0] if fits and not fits[0].is_open else None
    least_s = fits[0].time.bound_s if fits and not basis else 0.0
    shortest_s, longest_s = fits[0].budgets_s if fits else (0.0, -1.0)
    longer = [takeover.time_s for takeover in takeovers if takeover.budget_s > longest_s]
    shorter = sorted(takeover.time_s for takeover in takeovers if takeover.budget_s < shortest_s)
    # As many may lie beyond the bound as among the basis, so that one stray row does not set it.
    spared = sum(t.completed for t in basis.takeovers) // _ONE_BEYOND_IN if basis else 0
    least_s = max([least_s, *longer, *shorter[: max(len(shorter) - spared, 0)]])
    return ConditionFit([*fits, *_fits(urgent)], basis, least_s)


def _fits(takeovers: Sequence[Measured]) -> Iterator[Fit]:
    """Fit each group of alike budgets that has enough completed takeovers, the longest first."""
    left = sorted(takeovers, key=lambda takeover: -takeover.budget_s)
    while len(completed := [t for t in left if t.completed]) >= MIN_TAKEOVERS:
        # Budgets with too few takeovers of their own join a group only if they are alike.
        budget_s = completed[MIN_TAKEOVERS - 1].budget_s
        alike = [t for t in left if budget_s * _ALIKE <= t.budget_s <= budget_s / _ALIKE]
        if sum(takeover.completed for takeover in alike) >= MIN_TAKEOVERS:
            yield fit_takeovers(alike)
            left = [takeover for takeover in left if takeover.budget_s < budget_s * _ALIKE]
        else:
            left = [takeover for takeover in left if takeover.budget_s < completed[0].budget_s]


def fit_takeovers(takeovers: Sequence[Measured]) -> Fit:
    """Fit the mean and the 95% prediction bound, whatever the budgets.

    The bound is for the next takeover, so it widens as the sample shrinks. It is the larger of the
    completed takeovers' log-normal prediction limit and an order statistic. From 19 takeovers up,
    the order statistic covers 95% whatever the distribution. A smaller sample may contain no slow
    takeover at all, so its log-normal limit is taken at 99%.

    The order statistic and the mean come from the Kaplan-Meier estimate, which hands the weight of
    an unfinished takeover on to the slower ones.
    """
    ordered = sorted(takeovers, key=lambda takeover: (takeover.time_s, not takeover.completed))
    times = np.array([takeover.time_s for takeover in ordered])
    completed = np.array([takeover.completed for takeover in ordered])
    still_out = np.arange(len(times), 0, -1)
    lasting = np.cumprod(1 - completed / still_out)
    mean = float(times[0] + np.diff(times) @ lasting[:-1])
    # The next takeover counts as one more, which may be slower than all of these.
    beyond = np.cumprod(1 - completed / (still_out + 1))
    covering = times[beyond <= 1 - _COVERAGE + _ROUNDING]
    limit = _log_normal_limit(times[completed].tolist())
    is_open = not len(covering) and beyond[-1] > 1 / (completed.sum() + 1) + _ROUNDING
    if is_open:  # allow the slowest driver a whole takeover more
        bound = times[-1] + limit
    else:
        bound = max(limit, covering[0] if len(covering) else times[-1])
    return Fit(
        takeovers, TakeoverTime(mean, float(max(bound, mean)), TimeSource.FIT), bool(is_open)
    )


def _log_normal_limit(times_s: Sequence[float]) -> float:
    count, logs = len(times_s), np.log(times_s)
    coverage = _COVERAGE if count + 1 >= _ONE_BEYOND_IN else _CAUTIOUS_COVERAGE
    spread = logs.std(ddof=1) * sqrt(1 + 1 / count)
    return exp(logs.mean() + stdtrit(count - 1, coverage) * spread)
