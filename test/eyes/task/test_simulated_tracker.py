"""Each simulated fault does what it says to a synthetic trace, and nothing else."""

import numpy as np
import pytest

from gaze_dynamics.eyes.task import simulated_tracker as tracker
from gaze_dynamics.eyes.task.simulated_tracker import stretched, varied, with_faults_of
from gaze_dynamics.eyes.task.trace import RATE, bridged, despiked, reach

SEEDS = range(8)


@pytest.fixture
def gaze():
    """Fixations of a third of a second, for 30 s, in reaches."""
    places = np.repeat(np.random.default_rng(0).normal(size=(2, 90)), round(RATE / 3), axis=1)
    return places / reach(places)


def results(fault, gaze):
    return [fault(gaze, np.random.default_rng(seed)) for seed in SEEDS]


def steps(gaze):
    return np.hypot(*np.diff(gaze))


def test_a_tracker_is_seeded_keeps_its_input_and_knows_no_unit(gaze):
    before, seen = gaze.copy(), results(tracker.through_a_tracker, gaze)
    assert np.array_equal(gaze, before)
    for trace, scaled in zip(seen, results(tracker.through_a_tracker, 640 * gaze + 9), strict=True):
        assert scaled == pytest.approx(trace, abs=1e-6, nan_ok=True)
        assert 0.6 < trace.shape[1] / gaze.shape[1] <= 1
        assert np.isfinite(trace).mean() > 0.6
    assert len({trace.tobytes() for trace in seen}) == len(SEEDS)


def test_a_tracker_leaves_saccades_standing_out(gaze):
    for trace in results(tracker.through_a_tracker, gaze):
        moves = np.sort(steps(bridged(trace)))
        assert moves[-len(moves) // 10 :].mean() > 3 * np.median(moves)


def test_noise_and_a_moving_head_unsettle_fixations(gaze):
    for fault in (tracker._noise, tracker._head_moves):
        assert all(0 < np.median(steps(trace)) < 1 for trace in results(fault, gaze))


def test_a_lens_moves_places_but_keeps_fixations_still(gaze):
    for trace in results(tracker._lens_bends, gaze):
        assert np.array_equal(steps(trace) > 1e-9, steps(gaze) > 1e-9)
        assert not np.allclose(trace, gaze, atol=0.05)


def test_a_narrow_field_cuts_off_only_the_far_gaze(gaze):
    for trace in results(tracker._field_ends, gaze):
        assert np.ptp(trace, axis=1).sum() < np.ptp(gaze, axis=1).sum()
        assert np.isin(trace, gaze).mean() > 0.5


def test_smoothing_and_a_lower_rate_spread_saccades_out(gaze):
    for fault in (tracker._smoothing, tracker._slower):
        for trace in results(fault, gaze):
            assert np.sum(steps(trace) > 0.01) > np.sum(steps(gaze) > 0.01)
            assert np.nanmax(np.abs(trace)) <= np.abs(gaze).max() + 1e-9


def test_gaps_lose_both_axes_and_leave_the_rest(gaze):
    for trace in results(tracker._gaps, gaze):
        lost = np.isnan(trace[0])
        assert 0 < lost.mean() < 0.5 and np.isnan(trace[1, lost]).all()
        assert np.array_equal(trace[:, ~lost], gaze[:, ~lost])


def test_a_donor_gives_its_gaps_and_spikes_in_the_traces_own_unit(gaze):
    donor = 100 * gaze[:, ::-1].copy()
    donor[:, 300:310], donor[0, 505] = np.nan, donor[0, 505] + 700
    trace = with_faults_of(donor, gaze)
    assert np.flatnonzero(np.isnan(trace[0])).tolist() == list(range(300, 310))
    assert trace[0, 505] - gaze[0, 505] == pytest.approx(7, rel=0.1)
    assert despiked(trace[:, 320:]) == pytest.approx(gaze[:, 320:])


def test_another_pace_is_within_a_fifth(gaze):
    ratios = [np.log(trace.shape[1] / gaze.shape[1]) for trace in results(varied, gaze)]
    assert -0.21 < min(ratios) < 0 < max(ratios) < 0.21


def test_a_stretch_scales_y_alone(gaze):
    for x, y in results(stretched, gaze):
        factors = y / gaze[1]
        assert np.array_equal(x, gaze[0]) and np.ptp(factors) < 1e-9
        assert 1 / 1.83 < factors[0] < 1.83
