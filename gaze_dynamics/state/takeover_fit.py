"""A takeover time and its 95% bound from a small sample."""

from collections.abc import Sequence
from math import exp, sqrt

import numpy as np
from scipy.special import stdtrit

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.state.takeover_time import TakeoverTime

MIN_TAKEOVERS = 10
_PERCENT = 95


def fit_takeover_time(times_s: Sequence[float]) -> TakeoverTime:
    """The bound is for the next takeover, so it widens as the sample shrinks.

    It is the larger of the log-normal prediction limit and an order statistic, which from 19
    takeovers up covers 95% whatever the distribution.
    """
    count, logs = len(times_s), np.log(times_s)
    spread = logs.std(ddof=1) * sqrt(1 + 1 / count)
    log_normal = exp(logs.mean() + stdtrit(count - 1, _PERCENT / 100) * spread)
    rank = min(-(-(count + 1) * _PERCENT // 100), count)
    mean = float(np.mean(times_s))
    return TakeoverTime(mean, max(log_normal, sorted(times_s)[rank - 1], mean), TimeSource.FIT)
