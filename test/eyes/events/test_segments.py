from dataclasses import replace

import numpy as np
import pytest

from gaze_dynamics.core.records import GazeSource, GazeUnit, Movement
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.eyes.events.segments import MOST_POINTS
from gaze_dynamics.jobs.evaluate.events.metrics import GAPS, detect
from support.gaze_signals import block, duration_s, event_stage, noise, of_kind, staring, tour

CABIN, EYE_CAMERA, TRACKER = GazeSource.CABIN, GazeSource.EYE_CAMERA, GazeSource.TRACKER
BLINK, CLOSURE, LOSS = GAPS


def gaps(gaze, **parameters):
    events = of_kind(detect(event_stage(**parameters), gaze), *GAPS)
    return [event.event for event in events], [duration_s(event) for event in events]


@pytest.mark.parametrize("method", ["network", "mixture"])
@pytest.mark.parametrize("source", [CABIN, EYE_CAMERA])
@pytest.mark.parametrize("rate", [15, 30, 90])
def test_blinks_last_as_long_as_they_did_and_an_interrupted_one_is_loss(method, source, rate):
    blinks = [(begin, begin + 0.2) for begin in (2, 6, 10, 14)]
    gaze = staring(rate, 16, source, shut=blinks, unseen=[(10.13, 13)])
    kinds, durations = gaps(gaze, method=method)
    assert kinds == [BLINK, BLINK, LOSS, LOSS, BLINK]
    assert durations == pytest.approx([0.2, 0.2, 0.13, 2.87, 0.2], abs=1 / rate)


@pytest.mark.parametrize("rate", [30, 200, 1000])
@pytest.mark.parametrize(
    ("source", "how", "kinds"),
    [
        (CABIN, "shut", [LOSS, BLINK, BLINK, CLOSURE]),
        (CABIN, "unseen", [LOSS, LOSS, LOSS, LOSS]),
        (EYE_CAMERA, "unseen", [LOSS, LOSS, LOSS, LOSS]),
        (TRACKER, "shut", [LOSS, BLINK, BLINK, CLOSURE]),
        (TRACKER, "unseen", [LOSS, BLINK, BLINK, LOSS]),
    ],
)
def test_a_gap_is_named_by_its_length_and_by_what_was_seen(rate, source, how, kinds):
    stretches = [(1, 1.06), (2, 2.1), (3, 3.4), (4, 4.5)]
    assert gaps(staring(rate, 6, source, **{how: stretches}))[0] == kinds


def test_a_closure_stays_one_when_the_face_is_then_lost():
    kinds, durations = gaps(staring(30, 6, CABIN, shut=[(1, 3)], unseen=[(3, 5)]))
    assert kinds == [CLOSURE, LOSS]
    assert durations == pytest.approx([2, 2])


def test_a_blink_includes_the_frames_in_which_the_lid_hid_the_pupil():
    gaze = staring(60, 3, EYE_CAMERA, shut=[(1, 1.2)])
    gaze.eye_opening[[60, 61, 70, 71]] = 0.4
    assert gaps(gaze) == ([BLINK], [pytest.approx(0.2)])


def test_wild_positions_of_low_confidence_are_a_blink():
    times = np.arange(600) / 200
    blinking = (times >= 1) & (times < 1.2)
    gaze = block(times, noise(600) * np.where(blinking, 300, 1), confidence=1 - 0.8 * blinking)
    assert gaps(gaze) == ([BLINK], [pytest.approx(0.2, abs=0.03)])


def test_interleaved_unusable_samples_are_no_gap():
    gaze = staring(240, 2, TRACKER)
    gaze.azimuth[1::2] = np.nan
    assert [event.event for event in detect(event_stage(), gaze)] == [Movement.FIXATION]


@pytest.mark.parametrize("method", ["network", "mixture"])
@pytest.mark.parametrize("rows_missing", [False, True])
def test_no_step_spans_a_gap(method, rows_missing):
    gaze = staring(60, 4, TRACKER, unseen=[(2, 2.2)])
    gaze.azimuth[125:] += 20
    if rows_missing:
        gaze = gaze.pick(np.flatnonzero(np.isfinite(gaze.azimuth)))
    events = detect(event_stage(method=method), gaze)
    assert [event.event for event in of_kind(events, *GAPS)] == [LOSS if rows_missing else BLINK]
    assert np.nanmax([abs(event.azimuth_change) for event in events]) < 1


def test_a_very_long_event_keeps_evenly_thinned_samples():
    times = np.arange(60_000) / 1000
    (event,) = detect(event_stage(), block(times, np.zeros(len(times), complex)))
    assert MOST_POINTS // 2 <= len(event.offsets) <= MOST_POINTS
    assert event.offsets == pytest.approx(np.arange(0, 60, 0.064), abs=1e-4)


@pytest.mark.parametrize(("field_width", "largest"), [(0, 60), (50, 60), (30, 12)])
def test_no_movement_exceeds_a_stated_field(field_width, largest):
    times = np.arange(0.003, 6, 1 / 60)
    gaze = block(times, tour(times) + 60 * np.clip((times - 4.2) / 0.12, 0, 1))
    saccades = of_kind(detect(event_stage(field_width=field_width), gaze), Movement.SACCADE)
    assert max(abs(event.azimuth_change) for event in saccades) == pytest.approx(largest, abs=2)


@pytest.mark.parametrize("shift_s", [-1e5, 1.7e9])
def test_events_do_not_depend_on_the_clocks_origin(shift_s):
    times = np.arange(0, 30, 1 / 60)
    leaps = 8 * (np.random.default_rng(1).random(len(times)) < 0.02)
    gaze = block(times, tour(times, 0.2) + leaps)
    shifted = replace(gaze, stamp=gaze.stamp + nanoseconds(shift_s))
    found = [[(e.event, duration_s(e)) for e in detect(event_stage(), g)] for g in (gaze, shifted)]
    assert found[0] == found[1]


def test_a_turn_hidden_in_noise_is_no_fixation():
    times = np.arange(0, 20, 1 / 30)
    degrees = noise(len(times), 3) + 40 * np.sin(times / 2)
    gaze = replace(block(times, degrees * np.pi / 180, CABIN), unit=GazeUnit.RADIAN)
    events = detect(event_stage(), gaze)
    moved = [
        np.hypot(e.azimuth_change, e.elevation_change) for e in of_kind(events, Movement.FIXATION)
    ]
    assert events
    assert max(moved, default=0) <= np.radians(10)
