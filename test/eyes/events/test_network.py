from dataclasses import replace

import numpy as np
import pytest

from gaze_dynamics.core.records import GazeSource, Movement
from gaze_dynamics.jobs.evaluate.events.metrics import detect, labels_of
from support.gaze_signals import ROUND, ROUND_S, block, event_stage, noise, of_kind, tour

TWO_ROUNDS = ROUND + ROUND[1:]


def kinds(events):
    return [event.event for event in events]


def two_rounds(rate):
    return np.arange(0.003, 2 * ROUND_S, 1 / rate)


@pytest.mark.parametrize("rate", [25, 30, 60, 120, 250, 500, 1000, 2000])
def test_one_default_finds_every_movement_at_any_rate(rate):
    times = two_rounds(rate)
    events = detect(event_stage(), block(times, tour(times)))
    assert kinds(events) == TWO_ROUNDS
    changes = [event.azimuth_change for event in of_kind(events, Movement.SACCADE)]
    assert changes == pytest.approx([8, -3, -12, -7] * 2, abs=0.7)


@pytest.mark.parametrize("rate", [10, 15])
def test_a_slow_camera_still_shows_the_saccades_and_the_pursuits(rate):
    times = two_rounds(rate)
    found = kinds(detect(event_stage(), block(times, tour(times))))
    assert found.count(Movement.PURSUIT) == 2
    assert 8 <= found.count(Movement.SACCADE) <= 10  # a pursuit's first step may pass for one


@pytest.mark.parametrize("rate", [30, 60, 500])
def test_a_signal_without_noise(rate):
    times = two_rounds(rate)
    assert kinds(detect(event_stage(), block(times, tour(times, 0)))) == TWO_ROUNDS


def test_a_signal_of_whole_pixels():
    times = two_rounds(30)
    assert kinds(detect(event_stage(), block(times, np.round(3 * tour(times))))) == TWO_ROUNDS


@pytest.mark.parametrize("seed", range(5))
def test_uneven_stamps_and_dropped_frames_give_the_events_of_the_clean_signal(seed):
    rng, times = np.random.default_rng(seed), two_rounds(30)
    uneven = times + rng.uniform(-0.005, 0.005, len(times))
    uneven = np.delete(uneven, np.arange(0, len(times), 10) + rng.integers(1, 10, len(times) // 10))
    clean, found = (detect(event_stage(), block(t, tour(t, seed=seed))) for t in (times, uneven))
    assert kinds(found) == kinds(clean) == TWO_ROUNDS
    assert [e.stamp for e in found] == pytest.approx([e.stamp for e in clean], abs=0.11e9)


@pytest.mark.parametrize("method", ["network", "mixture"])
@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0.5), (57.3, -960), (-1, 0), (1e6, 1e7)])
@pytest.mark.parametrize("pixels", [False, True])
def test_scaling_shifting_and_mirroring_keep_the_events(method, scale, shift, pixels):
    times = two_rounds(60)
    position = tour(times, 0.15)
    gaze = block(times, np.round(3 * position) if pixels else position)
    moved = replace(
        gaze, azimuth=scale * gaze.azimuth + shift, elevation=abs(scale) * gaze.elevation - shift
    )
    stage = event_stage(method=method)
    before, after = (labels_of(detect(stage, signal), signal) for signal in (gaze, moved))
    assert after.tolist() == before.tolist()


@pytest.mark.parametrize(("least", "saccades"), [(0.35, 4), (0, 5)])
def test_an_eye_camera_leaves_microsaccades_inside_the_fixation(least, saccades):
    times = np.arange(0.003, ROUND_S, 1 / 30)
    gaze = block(times, tour(times, 0.02) + 0.6 * (times > 1.3), GazeSource.EYE_CAMERA)
    events = detect(event_stage(eye_camera_least_saccade=least), gaze)
    assert len(of_kind(events, Movement.SACCADE)) == saccades


@pytest.mark.parametrize("rate", [15, 30, 60, 200])
def test_a_long_stare_is_one_fixation(rate):
    times = np.arange(60 * rate) / rate
    assert kinds(detect(event_stage(), block(times, noise(len(times))))) == [Movement.FIXATION]


@pytest.mark.parametrize("size", [1e2, 1e3, 1e4])
@pytest.mark.parametrize("seed", range(5))
def test_a_jump_in_a_very_clean_signal_is_a_saccade(size, seed):
    times = np.arange(120) / 30
    gaze = block(times, noise(120, 1, seed) + size * (times > 3))
    assert kinds(detect(event_stage(), gaze)) == ROUND[:3]


def test_the_last_round_of_an_hour_is_read_like_the_first():
    times = np.arange(0.003, 900 * ROUND_S, 1 / 30)
    assert kinds(detect(event_stage(), block(times, tour(times))))[-len(ROUND) :] == ROUND


@pytest.mark.parametrize("wild", [300, 1e4, 1e12])
def test_a_wild_sample_is_loss_and_leaves_no_trace(wild):
    times = two_rounds(60)
    position = tour(times)
    position[80] = wild
    events = detect(event_stage(), block(times, position))
    assert max(abs(event.azimuth).max(initial=0) for event in events) < 20
    assert kinds(events)[-len(ROUND) :] == ROUND
