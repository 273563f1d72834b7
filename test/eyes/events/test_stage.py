from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeSample, GazeSource, Movement
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.jobs.evaluate.events.metrics import GAPS, detect
from support.gaze_signals import START, block, event_stage, of_kind, one_by_one, staring, tour

METHODS = ["network", "mixture"]
quick = settings(max_examples=40, deadline=None, derandomize=True)


def content(events):
    return [
        (
            (e.start, e.stamp, e.event),
            np.r_[
                e.azimuth_change, e.elevation_change, e.offsets, e.azimuth, e.elevation
            ].tobytes(),
        )
        for e in events
    ]


def troubled(rate, seed, source):
    """A tour with blinks, dropouts, low confidence, stalls, late stamps and wild values."""
    rng = np.random.default_rng(seed)
    times = np.cumsum(rng.uniform(0.7, 1.3, 6 * rate) / rate + 0.4 * (rng.random(6 * rate) < 0.003))
    position, opening, confidence = tour(times, seed=seed), *np.ones((2, len(times)))
    for column, value in (position, np.nan), (opening, 0), (opening, np.nan), (confidence, 0.1):
        for begin in rng.uniform(0, 6, 2):
            column[(times > begin) & (times < begin + rng.exponential(0.15))] = value
    position[rng.integers(len(times), size=4)] = np.nan, np.inf, 1e9, 1e300
    times[rng.integers(1, len(times) - 1, size=2)] -= 0.05
    return block(times, position, source, opening, confidence)


@quick
@given(
    method=st.sampled_from(METHODS),
    rate=st.sampled_from([10, 25, 60, 200, 2000]),
    source=st.sampled_from(GazeSource),
    seed=st.integers(0, 1000),
    pieces=st.integers(2, 400),
)
def test_events_tile_time_and_do_not_depend_on_the_blocks(method, rate, source, seed, pieces):
    gaze, stage = troubled(rate, seed, source), event_stage(method=method)
    whole = detect(stage, gaze)
    count = len(gaze.offsets)
    cuts = np.unique(np.r_[0, np.random.default_rng(seed).integers(count, size=pieces), count])
    split = [event for a, b in pairwise(cuts) for event in stage.step(gaze.pick(slice(a, b)))]
    assert content(split + stage.finish()) == content(whole)
    assert whole[0].start == gaze.stamps()[0] and whole[-1].stamp > gaze.stamp
    assert all(a.start < a.stamp == b.start for a, b in pairwise(whole))
    for event in whole:
        assert (len(event.offsets) == 0) == (event.event in GAPS)
        assert np.isfinite(event.azimuth).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rate", [10, 15, 25, 30, 60, 90, 500, 2000])
def test_each_event_is_published_within_200_ms(method, rate):
    times = np.arange(5 * rate) / rate
    opening = np.where((times > 4.2) & (times < 4.4), 0, 1)
    stage = event_stage(method=method)
    delays = [
        sample.stamp - event.stamp
        for sample in one_by_one(block(times, tour(times), opening=opening))
        for event in stage.step(sample)
    ]
    assert len(delays) >= 8
    assert max(delays) <= SECOND // 5


def test_events_carry_the_trace():
    times = np.arange(480) / 60
    gaze = block(times, tour(times))
    events = detect(event_stage(), gaze)
    stamps = np.concatenate([e.start + e.offsets.astype(float) * SECOND for e in events])
    assert stamps == pytest.approx(gaze.stamps(), abs=1000)
    assert np.concatenate([e.azimuth for e in events]) == pytest.approx(gaze.azimuth, abs=1e-5)
    assert sum(e.elevation_change for e in events) == pytest.approx(
        gaze.elevation[-1] - gaze.elevation[0]
    )


def test_ticks_close_the_open_event_when_the_input_stops():
    gaze, stage = staring(30, 2, GazeSource.CABIN), event_stage()
    assert stage.step(gaze.pick(slice(0, 59))) + stage.step(gaze.pick(slice(59, 60))) == []
    assert stage.tick(gaze.stamp - 5 * TICK) + stage.tick(gaze.stamp + TICK) == []
    (fixation,) = stage.tick(gaze.stamp + 2 * TICK)
    assert fixation.stamp == pytest.approx(START + 2 * SECOND, abs=1000)
    assert stage.tick(gaze.stamp + 9 * TICK) == []
    loss, _ = detect(stage, replace(gaze, stamp=gaze.stamp + 5 * SECOND))
    assert (loss.event, loss.start) == (Movement.LOSS, fixation.stamp)


def test_ticks_change_no_event():
    times = np.r_[0:90, 130:240] / 30
    gaze, stage = block(times, tour(times)), event_stage()
    events, tick = [], START
    for sample in one_by_one(gaze):
        while tick < sample.stamp:
            events += stage.tick(tick)
            tick += TICK
        events += stage.step(sample)
    assert content(events + stage.finish()) == content(detect(stage, gaze))


def test_ticks_wait_for_a_source_that_sends_blocks():
    gaze, stage = staring(200, 1, GazeSource.TRACKER), event_stage()
    stage.step(gaze)
    assert stage.tick(gaze.stamp + SECOND) == []
    assert len(stage.tick(gaze.stamp + 2 * SECOND)) == 1


def test_a_jump_back_or_another_source_starts_afresh():
    times = np.arange(240) / 60
    gaze, stage = block(times, tour(times)), event_stage()
    once = detect(stage, gaze)
    assert content(stage.step(gaze) + detect(stage, gaze)) == content(once + once)
    other = replace(gaze, source=GazeSource.EYE_CAMERA, stamp=gaze.stamp + 4 * SECOND)
    events = stage.step(gaze) + detect(stage, other)
    assert content(events[: len(once)]) == content(once)
    assert {event.source for event in events[len(once) :]} == {GazeSource.EYE_CAMERA}


def test_late_samples_are_skipped_and_counted():
    times = np.arange(120) / 60
    gaze, stage = block(times, tour(times)), event_stage()
    stuttering = gaze.pick(np.r_[0:50, 48, 49, 50:120])
    assert content(detect(stage, stuttering)) == content(detect(stage, gaze))
    assert stage.status()["skipped_samples"] == 2


def test_malformed_blocks_are_refused_and_the_stage_goes_on():
    gaze, stage = staring(30, 1, GazeSource.TRACKER), event_stage()
    with pytest.raises(InputError, match="differ in length"):
        stage.step(replace(gaze, azimuth=gaze.azimuth[1:]))
    with pytest.raises(InputError, match="out of range"):
        stage.step(replace(gaze, stamp=2**70))
    assert stage.step(GazeSample(stamp=START)) == []
    assert len(of_kind(detect(stage, gaze), Movement.FIXATION)) == 1


@quick
@given(
    method=st.sampled_from(METHODS),
    rows=st.lists(st.tuples(st.floats(-3, 0) | st.floats(), *[st.floats()] * 4), min_size=1),
)
def test_any_numbers_give_well_formed_events(method, rows):
    names = "offsets", "azimuth", "elevation", "eye_opening", "confidence"
    stage = event_stage(method=method)
    events = stage.step(GazeSample(stamp=START, **dict(zip(names, np.array(rows).T, strict=True))))
    events += stage.tick(START + 5 * SECOND) + stage.finish()
    assert all(e.start < e.stamp and np.isfinite(e.azimuth).all() for e in events)
