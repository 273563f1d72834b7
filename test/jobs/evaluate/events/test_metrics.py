from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from benchmarks.datasets.event_sets import read_errand, read_hmr, read_ibdt, read_lund
from gaze_dynamics.core.records import EyeEvent, Movement
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.evaluate.events.metrics import (
    GAPS,
    HELD_OUT,
    blink_f1,
    compare,
    detect,
    kappas,
    wildness,
)
from support.gaze_signals import event_stage


def held_out(name, recordings):
    return [recording for recording in recordings if recording.person in HELD_OUT[name]]


def test_the_scores_are_those_of_scikit_learn():
    rng = np.random.default_rng(0)
    given = rng.integers(5, size=2000)
    found = np.where(rng.random(2000) < 0.7, given, rng.integers(7, size=2000))
    scored = (given >= 1) & (given <= 3)
    expected = [cohen_kappa_score(given[scored] == k, found[scored] == k) for k in (1, 2, 3)]
    assert kappas(given, found) == pytest.approx(expected)
    assert blink_f1(given, found, GAPS) == pytest.approx(f1_score(given == 4, found >= 4))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({}, None),
        ({"stamp": 0}, "no duration"),
        ({"stamp": SECOND}, "saccade over 0.3 s"),
        ({"azimuth_change": 2.0}, "longer than the field's diagonal"),
        ({"azimuth_change": np.nan}, "longer than the field's diagonal"),
        ({"event": Movement.FIXATION}, "fixation over half the field"),
        ({"event": Movement.BLINK}, "blink outside 0.08 to 0.42 s"),
    ],
)
def test_what_counts_as_wild(change, why):
    saccade = EyeEvent(
        stamp=SECOND // 20,
        event=Movement.SACCADE,
        azimuth_change=0.7,
        elevation_change=0.0,
        azimuth=np.array([0.1, 0.7]),
        elevation=np.zeros(2),
    )
    assert wildness(replace(saccade, **change), field=1) == why


@pytest.mark.parametrize(
    ("rate", "least"),
    [("native", (0.75, 0.88, 0.70)), ("60hz", (0.75, 0.83, 0.72)), ("25hz", (0.72, 0.80, 0.68))],
)
def test_agreement_with_the_lund_coder(shared_data, rate, least):
    recordings = held_out("lund2013", read_lund(shared_data / "lund2013", rate))
    assert (np.array(kappas(*compare(event_stage(), recordings))) >= least).all()


def test_agreement_with_the_ibdt_expert(shared_data):
    recordings = held_out("ibdt", read_ibdt(shared_data / "ibdt"))
    assert (np.array(kappas(*compare(event_stage(), recordings))) >= (0.84, 0.80, 0.78)).all()


def test_blinks_and_noise_in_hmr(shared_data):
    recordings = held_out("hmr", read_hmr(shared_data / "hmr"))
    assert blink_f1(*compare(event_stage(), recordings), GAPS) >= 0.70


@pytest.mark.parametrize(("field_width", "most_wild"), [(1, 0), (0, 0.015)])
def test_wild_events_in_dirty_mobile_gaze(shared_data, field_width, most_wild):
    recordings = read_errand(shared_data / "errand")
    stage = event_stage(field_width=field_width)
    events = [event for recording in recordings for event in detect(stage, recording.gaze)]
    assert np.mean([wildness(event, field=1) is not None for event in events]) <= most_wild
    # Calling everything loss would pass that too.
    assert sum(len(e.offsets) for e in events) > 0.65 * sum(len(r.labels) for r in recordings)
