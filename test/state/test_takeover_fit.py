import numpy as np
import pytest

from gaze_dynamics.state.takeover_fit import fit_takeover_time


@pytest.mark.parametrize("count", [10, 25])
@pytest.mark.parametrize("slow_share", [0, 0.1])
def test_the_bound_covers_the_next_synthetic_takeover(count, slow_share):
    random, size = np.random.default_rng(1), (3000, count + 1)
    rows = random.lognormal(0.8, 0.25, size) + 8 * (random.random(size) < slow_share)
    held = [row[0] <= fit_takeover_time(row[1:]).bound_s for row in rows.tolist()]
    assert 0.94 <= np.mean(held) < 1


def test_a_large_sample_gives_the_true_quantile():
    fit = fit_takeover_time(np.random.default_rng(2).lognormal(1, 0.5, 5000).tolist())
    assert fit.expected_s == pytest.approx(np.exp(1.125), rel=0.03)
    assert fit.bound_s == pytest.approx(np.exp(1 + 1.645 * 0.5), rel=0.04)
