"""The shipped model on synthetic gaze, through the real event stage."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from gaze_dynamics.core.records import EyeEvent, GazeSource, GazeUnit, Movement
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.models.task import load_task_model
from support.task_signals import driving, events_of, gaze_block, reading, reading_gaze

TIMES = np.arange(900) / 30


@pytest.fixture(scope="module")
def model():
    return load_task_model()


def shares(model, points, times=TIMES, unit=GazeUnit.UNKNOWN, **block):
    return model.probabilities(events_of(gaze_block(times, points, unit=unit, **block)))


def label(model, *gaze, **block):
    return model.labels[shares(model, *gaze, **block).argmax()]


@pytest.mark.parametrize("rate", [20, 25, 60, 500])
@pytest.mark.parametrize("duration_s", [10, 30])
def test_reading_is_reading(model, rate, duration_s):
    found = model.probabilities(events_of(reading_gaze(duration_s, rate)))
    assert found[model.labels.index("reading")] > 0.9
    assert found.sum() == pytest.approx(1)


@pytest.mark.parametrize("slip_s", [0.05, 0.5, 20], ids=["a knock", "a push", "a slow slide"])
def test_a_headset_that_slips_does_not_change_the_task(model, slip_s):
    slip = np.outer((2, -6), np.clip((TIMES - 10) / slip_s, 0, 1))
    assert label(model, reading(TIMES) + slip) == "reading"
    for points in (driving(TIMES, seed) for seed in range(5)):
        assert shares(model, points + slip)[1:].max() < 0.8


def test_a_pursuit_counts_as_a_fixation_since_a_turning_head_makes_one_of_the_other(model):
    events = events_of(reading_gaze())
    turning = [
        replace(e, event=Movement.PURSUIT) if e.event is Movement.FIXATION else e for e in events
    ]
    np.testing.assert_array_equal(model.probabilities(turning), model.probabilities(events))


def test_looking_ahead_is_mostly_none(model):
    assert [label(model, driving(TIMES, seed)) for seed in range(20)].count("none") >= 15


@pytest.mark.parametrize("scale", [(1e3, 1e3), (1e-3, 1e-3), (-1, 1), (1, -1), (-2, -2)])
def test_units_origin_and_mirrors_keep_the_probabilities(model, scale):
    points = driving(TIMES) + reading(TIMES) / 4
    moved = (points + 50) * np.array(scale)[:, None]
    np.testing.assert_allclose(shares(model, moved), shares(model, points), atol=0.02)


def test_blinks_and_uneven_stamps_keep_the_answer(model):
    random = np.random.default_rng(0)
    times = (TIMES + random.uniform(0, 0.01, len(TIMES)))[random.random(len(TIMES)) > 0.1]
    assert label(model, np.where(times % 4 > 3.7, np.nan, reading(times)), times) == "reading"


def test_only_the_last_window_counts(model):
    times = np.arange(3600) / 30
    assert label(model, np.where(times < 88, driving(times), reading(times)), times) == "reading"


NO_GAZE = {
    "white noise": lambda noise: noise,
    "smooth noise": lambda noise: lfilter([1], [1, -1.6, 0.64], noise),
    "spiky noise": lambda noise: noise**3,
    "held noise": lambda noise: np.repeat(noise, 3, axis=1)[:, : noise.shape[1]],
    "random walk": lambda noise: noise.cumsum(axis=1),
    "walk along a line": lambda noise: noise.cumsum(axis=1)[[0, 0]],
    "flicker": lambda noise: (0.4 * noise).round(),
    "constant": lambda noise: np.ones_like(noise),
    "nothing": lambda noise: noise * np.nan,
    "circles": lambda noise: np.sin(np.arange(noise.shape[1]) / 9 + [[0], [1.5]]) + noise / 300,
}


@pytest.mark.parametrize("kind", NO_GAZE)
@pytest.mark.parametrize("duration_s, rate", [(10, 25), (30, 30), (30, 120)])
def test_noise_gets_no_label(model, kind, duration_s, rate):
    times = np.arange(duration_s * rate) / rate
    for seed in range(10):
        noise = np.random.default_rng(seed).normal(size=(2, len(times)))
        assert shares(model, NO_GAZE[kind](noise), times) is None


@pytest.mark.parametrize("unit", GazeUnit)
def test_reading_under_degrees_of_noise_gets_no_label(model, unit):
    assert shares(model, reading(TIMES, noise=2), unit=unit) is None


def test_a_cabin_camera_gets_no_label_though_its_glances_stand_out(model):
    cabin = {"unit": GazeUnit.RADIAN, "source": GazeSource.CABIN}
    assert shares(model, driving(TIMES, noise=0.8), **cabin) is None
    assert shares(model, driving(TIMES, noise=0.1), **cabin) is not None


def test_too_short_too_slow_and_mostly_lost_get_no_label(model):
    assert model.probabilities([]) is None
    assert model.probabilities(events_of(reading_gaze(duration_s=8))) is None
    assert model.probabilities(events_of(reading_gaze(rate=15))) is None
    assert shares(model, np.where(TIMES % 5 > 2, np.nan, reading(TIMES))) is None


def test_a_long_loss_does_not_fill_the_window(model):
    events = events_of(reading_gaze(duration_s=6))
    loss = EyeEvent(start=events[0].start - 60 * SECOND, stamp=events[0].start, event=Movement.LOSS)
    assert model.probabilities([loss, *events]) is None


ARRAYS = st.lists(st.floats(), max_size=4).map(np.array)
STAMPS = st.integers(-(2**62), 2**62)
FIELDS = {"start": STAMPS, "stamp": STAMPS, "offsets": ARRAYS, "azimuth": ARRAYS}


@pytest.fixture(scope="module")
def events():
    return events_of(reading_gaze(12, 30))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(-3, 3), st.fixed_dictionaries({}, optional=FIELDS), st.floats())
def test_a_broken_event_gives_probabilities_or_none(model, events, index, fields, value):
    broken = list(events)
    elevation = np.full(len(events[index].elevation), value)
    broken[index] = replace(events[index], elevation=elevation, **fields)
    found = model.probabilities(broken)
    assert found is None or found.sum() == pytest.approx(1)
