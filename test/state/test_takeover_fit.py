"""Every takeover here is synthetic."""

from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.state.takeover_fit import Measured, fit_condition, fit_takeovers

DEFAULT_S = 10


def fitted(times):
    return fit_takeovers([*map(Measured, times)]).time


def published(takeovers):
    fit = fit_condition(takeovers, DEFAULT_S)
    return max(fit.basis.time.bound_s if fit.basis else DEFAULT_S, fit.least_bound_s)


def drawn(count, median_s, budget_s=inf, seed=0):
    times = np.random.default_rng(seed).lognormal(np.log(median_s), 0.3, count)
    return [Measured(time_s, True, budget_s) for time_s in times.tolist()]


@pytest.mark.parametrize("count", [10, 25])
@pytest.mark.parametrize("slow_share", [0, 0.1])
def test_the_bound_covers_the_next_synthetic_takeover(count, slow_share):
    random, size = np.random.default_rng(1), (3000, count + 1)
    rows = random.lognormal(0.8, 0.25, size) + 8 * (random.random(size) < slow_share)
    held = [row[0] <= fitted(row[1:]).bound_s for row in rows.tolist()]
    assert 0.94 <= np.mean(held) < 1


def test_a_large_sample_gives_the_true_quantile():
    fit = fitted(np.random.default_rng(2).lognormal(1, 0.5, 5000).tolist())
    assert fit.expected_s == pytest.approx(np.exp(1.125), rel=0.03)
    assert fit.bound_s == pytest.approx(np.exp(1 + 1.645 * 0.5), rel=0.04)


def test_so_does_one_in_which_many_requests_are_withdrawn():
    random = np.random.default_rng(3)
    times, waits = random.lognormal(1, 0.5, 5000), random.uniform(1, 10, 5000)
    fit = fit_takeovers([*map(Measured, np.minimum(times, waits), times <= waits)]).time
    assert fit.expected_s == pytest.approx(np.exp(1.125), rel=0.03)
    assert fit.bound_s == pytest.approx(np.exp(1 + 1.645 * 0.5), rel=0.04)


@pytest.mark.parametrize(("wait_s", "least_s"), [(4, DEFAULT_S), (20, 22)])
def test_if_one_in_ten_never_takes_over_the_bound_lies_beyond_the_wait(wait_s, least_s):
    assert published(drawn(90, 2) + [Measured(wait_s, False)] * 10) >= least_s


def test_the_fit_rests_on_the_longest_budgets_however_few_they_are():
    leisurely = drawn(20, 5, 30)
    crowded = drawn(500, 1, 3) + drawn(500, 2, 12) + leisurely
    assert published(crowded) == published(leisurely) > 7
    fit = fit_condition(crowded, DEFAULT_S)
    assert [each.budgets_s for each in fit.by_budget] == [(30, 30), (12, 12), (3, 3)]


def test_budgets_that_all_differ_are_still_fitted():
    budgets = np.linspace(10, 60, 500).tolist()
    takeovers = [t._replace(budget_s=b) for t, b in zip(drawn(500, 3), budgets, strict=True)]
    assert len(fit_condition(takeovers, DEFAULT_S).basis.takeovers) > 100
    assert 4.5 < published(takeovers) < 6.5


_TIMES = st.floats(0.1, 30)
_TABLES = st.lists(
    st.tuples(st.integers(1, 40), st.floats(0.5, 15), st.sampled_from([3, 9, 10, 12, 30, inf])),
    max_size=4,
).map(lambda groups: [takeover for group in groups for takeover in drawn(*group)])
_URGENT = st.builds(Measured, _TIMES, st.booleans(), st.floats(0.5, 9.99))
_UNFINISHED = st.builds(Measured, _TIMES, st.just(False), st.sampled_from([10, 11, 30, inf]))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(_TABLES, st.lists(st.tuples(_URGENT | _UNFINISHED, st.sampled_from([1, 30])), max_size=5))
def test_no_urgent_or_unfinished_takeover_ever_lowers_the_bound(table, additions):
    for takeover, times in additions:
        before, table = published(table), table + [takeover] * times
        assert published(table) >= before - 1e-9
