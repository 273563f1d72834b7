import numpy as np
import pytest
from scipy.ndimage import median_filter

from gaze_dynamics.core.records import EyeEvent
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.eyes.task.simulated_tracker import with_faults_of
from gaze_dynamics.eyes.task.trace import RATE, bridged, despiked, samples_in, to_trace
from support.task_signals import driving, reading


def test_samples_are_those_of_the_window_with_x_to_the_right():
    offsets = np.arange(4.0)
    azimuth = np.array([1, 2, np.inf, 4])
    event = EyeEvent(stamp=4 * SECOND, offsets=offsets, azimuth=azimuth, elevation=offsets)
    times, points = samples_in([event, event], 3)
    assert times.tolist() == [-3, -1]
    assert points.tolist() == [[-2, -4], [1, 3]]


@pytest.mark.parametrize("rate", [20, 25, 30, 60, 500])
def test_any_rate_gives_the_same_trace(rate):
    times = np.arange(2 * rate + 1) / rate
    trace = to_trace(times, np.array([times, -times]))
    np.testing.assert_allclose(trace[0], np.arange(2 * RATE + 1) / RATE, atol=0.01)


def test_a_dropped_frame_is_interpolated_and_a_blink_is_not():
    times = np.delete(np.arange(60), [5, *range(20, 26)]) / RATE
    trace = to_trace(times, np.array([times, times]))
    assert np.flatnonzero(np.isnan(trace[0])).tolist() == list(range(20, 26))


def test_a_long_loss_does_not_become_a_long_fixation():
    axis = np.r_[1.0, np.full(100, np.nan), 2]
    assert bridged(np.array([axis, axis]))[0].tolist() == [1] * 4 + [2] * 4


def test_despiking_is_a_running_median():
    trace = np.random.default_rng(0).normal(size=(2, 200))
    np.testing.assert_array_equal(despiked(trace), median_filter(trace, (1, 5), mode="nearest"))


def test_borrowed_faults_replace_gaps_and_spikes_and_keep_the_movements():
    times = np.arange(600) / RATE
    clean, donor = reading(times), driving(times)
    own = clean.copy()
    own[0, 50] += 100
    donor[:, 100:110] = np.nan
    mixed = with_faults_of(donor, own)
    assert np.flatnonzero(np.isnan(mixed[0])).tolist() == list(range(100, 110))
    assert abs(mixed[0, 50] - clean[0, 50]) < 3
    assert np.nanmedian(np.abs(mixed - clean)) < 0.1
