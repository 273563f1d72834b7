"""A takeover time and its 95% bound from a small sample."""

from collections.abc import Sequence
from math import exp, sqrt

import numpy as np
from scipy.special import stdtrit

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.state.takeover import TakeoverTime

MIN_TAKEOVERS = 10
_PERCENT = 95
_CAUTIOUS_PERCENT = 99


def fit_takeover_time(times_s: Sequence[float]) -> TakeoverTime:
    """Fit the mean and the 95% prediction bound to measured takeover times, in seconds.

    The bound is for the next takeover, so it widens as the sample shrinks. It is the larger of the
    log-normal prediction limit and an order statistic. From 19 takeovers up, the order statistic
    covers 95% whatever the distribution. A smaller sample may contain no slow takeover at all, so
    its log-normal limit is taken at 99%.
    """
    count, logs = len(times_s), np.log(times_s)
    rank = -(-(count + 1) * _PERCENT // 100)
    percent = _PERCENT if rank <= count else _CAUTIOUS_PERCENT
    spread = logs.std(ddof=1) * sqrt(1 + 1 / count)
    log_normal = exp(logs.mean() + stdtrit(count - 1, percent / 100) * spread)
    ranked = sorted(times_s)[min(rank, count) - 1]
    mean = float(np.mean(times_s))
    return TakeoverTime(mean, max(log_normal, ranked, mean), TimeSource.FIT)
