from math import inf, nan

import numpy as np
import pytest

from gaze_dynamics.context.surroundings.tracks import ClosingSpeed
from gaze_dynamics.core.stamps import nanoseconds


def speeds(times, gaps):
    closing = ClosingSpeed(window_s=0.5, timeout_s=0.6)
    pairs = zip(times, gaps, strict=True)
    return np.array([closing.update(nanoseconds(1.7e9) + nanoseconds(t), g) for t, g in pairs])


@pytest.mark.parametrize("rate", [2, 10, 20, 60])
@pytest.mark.parametrize("speed", [-5, 0, 8, 40])
def test_speed_comes_from_stamps(rate, speed):
    rng = np.random.default_rng(0)
    times = (np.arange(2 * rate) + rng.uniform(0, 0.15, 2 * rate)) / rate
    found = speeds(times, 90 - speed * times + rng.normal(0, 0.03, 2 * rate))
    assert found[max(2, rate // 2) :] == pytest.approx(speed, abs=0.3)


def test_hard_braking_is_one_target():
    times = np.arange(20) / 10
    found = speeds(times, 50 - 9 * times**2 / 2)
    assert found[5:] == pytest.approx(9 * (times[5:] - 0.25))


@pytest.mark.parametrize("step", [-15, -1, 1, 4, 30])
@pytest.mark.parametrize("when", [1, 2, 8])
def test_a_change_of_target_gives_no_false_speed(step, when):
    times = np.arange(14) / 10
    found = speeds(times, 30 - 2 * times + step * (np.arange(14) >= when))
    assert np.isnan(found[when])
    assert found[np.isfinite(found)] == pytest.approx(2)
    assert np.isfinite(found[when + 3 :]).all()


@pytest.mark.parametrize(
    ("t", "gap"),
    [(2.0, 20), (-5.0, 20), (0.3, inf), (0.3, nan)],
    ids=["pause", "jump", "open", "blind"],
)
def test_a_break_starts_afresh(t, gap):
    found = speeds([0, 0.1, 0.2, t, t + 0.1], [20, 20, 20, gap, 20])
    assert found[2] == 0
    assert np.isnan(found[3:]).all()
