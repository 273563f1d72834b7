import numpy as np
import pytest

from gaze_dynamics.eyes.task.patterns import layout, pattern_features
from gaze_dynamics.eyes.task.trace import ODD_X, ODD_Y
from support.task_signals import driving, reading

TIMES = np.arange(900) / 30


def named(trace):
    return dict(zip(layout().names, pattern_features(trace), strict=True))


@pytest.mark.parametrize("axis, parity", [(0, ODD_X), (1, ODD_Y)])
def test_a_mirror_negates_exactly_the_features_that_say_so(axis, parity):
    trace = reading(TIMES) + driving(TIMES) / 4
    mirrored = trace.copy()
    mirrored[axis] *= -1
    expected = pattern_features(trace) * np.where(layout().parities == parity, -1, 1)
    np.testing.assert_allclose(pattern_features(mirrored), expected, atol=1e-4)


def test_units_and_origin_do_not_matter():
    trace = reading(TIMES)
    np.testing.assert_allclose(
        pattern_features(trace * 1e-3 + 7), pattern_features(trace), atol=1e-4
    )


def test_reading_shows_runs_closed_by_sweeps_and_driving_shows_revisits():
    read, drive = named(reading(TIMES)), named(driving(TIMES))
    assert read["all.line4:1"] > 0.15 > abs(drive["all.line4:1"])
    assert drive["all.revisits_soon:0"] > 1.5 * read["all.revisits_soon:0"]
    assert 3 < np.exp(read["all.rate:0"]) < 4.2


@pytest.mark.parametrize("live", [[0, 0], [1, 0], [0, 1]])
def test_dead_axes_give_numbers(live):
    assert np.isfinite(pattern_features(reading(TIMES[:45]) * np.array(live)[:, None])).all()
