import json
import re
from itertools import cycle
from math import inf, nan, radians

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.records import (
    EyeEvent,
    EyeState,
    GazeUnit,
    Movement,
    Pupil,
    SecondaryTask,
    TaskBasis,
    Zone,
)
from gaze_dynamics.core.stamps import SECOND, TICK, nanoseconds
from gaze_dynamics.eyes.task.control_glances import OUTWARD, RETURN
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.report.page import Report
from gaze_dynamics.report.panels.eye_events import EyeEventsPanel, Thinned

FILM = [  # event, seconds, and the change to the left and up in degrees
    (Movement.FIXATION, 1.5, 0, 0),
    (Movement.SACCADE, 0.05, 2, 0),
    (Movement.FIXATION, 1.5, 0, 0),
    (Movement.SACCADE, 0.1, 25, 20),
    (Movement.FIXATION, 0.55, 0, 0),
    (Movement.SACCADE, 0.1, -27, -20),
    (Movement.BLINK, 0.2, 0, 0),
]  # 4 s


def events(duration_s, start=0):
    rng, now, gaze = np.random.default_rng(0), start, np.zeros(2)
    for kind, length_s, *change in cycle(FILM):
        if now >= start + duration_s * SECOND:
            return
        offsets = np.arange(0, 0 if kind is Movement.BLINK else length_s, 0.02)
        path = gaze + np.outer(offsets / length_s, change) + rng.normal(0, 0.1, (len(offsets), 2))
        yield EyeEvent(
            start=now,
            stamp=(now := now + nanoseconds(length_s)),
            event=kind,
            unit=GazeUnit.RADIAN,
            azimuth_change=radians(change[0]),
            elevation_change=radians(change[1]),
            offsets=offsets,
            azimuth=np.radians(path[:, 0]),
            elevation=np.radians(path[:, 1]),
        )
        gaze += change


class Rendered:
    def __init__(self, records, timed=True, config=None):
        self.report = Report(timed, config)
        for record in records:
            self.report.add(record)
        self.summary = self.report.summary()
        facts = {"title": "", "simulated": False, "complete": True, "warnings": []}
        self.page = self.report.render(self.summary | facts)
        self.sections = re.findall(r"<h2>([\w -]+)", self.page)


VALUES = st.sampled_from([0.0, 1.0, 1e-300, -1e300, inf, nan])


ARRAYS = st.lists(VALUES, min_size=1, max_size=2).map(np.array)


STAMPS = st.sampled_from([0, 1, SECOND, 30 * SECOND, -SECOND, 10**18])


def test_gaze_alone_has_no_cabin_sections():
    report = Rendered(events(60, start=-1000 * SECOND))
    assert report.sections == ["Gaze and eye events", "Close-up", "Saccades", "Eye events"]
    assert (report.summary["duration_s"], report.summary["zone_shares"]) == (60, {})
    figures = report.summary["eye_events"]
    assert (figures["counts"]["blink"], figures["shares"]["blink"]) == (15, 0.05)
    assert figures["mean_duration_s"]["blink"] == 0.2
    assert figures["mean_saccade_amplitude"] == pytest.approx((2 + 32.02 + 33.6) / 3, abs=0.01)


def test_control_glances_are_clusters_toward_this_cabins_road():
    report = Rendered(events(240))
    groups = report.report.panels[EyeEventsPanel].saccades.groups
    assert report.summary["eye_events"]["control_glances"] == 60
    np.testing.assert_allclose(groups[OUTWARD].points, [(-25, 20)] * 60)
    np.testing.assert_allclose(groups[RETURN].points, [(27, -20)] * 60)
    mirrored = Rendered(events(240), config=Config(drive_side="right"))
    assert mirrored.summary["eye_events"]["control_glances"] == 0


@pytest.mark.parametrize(("gaze_start_s", "zones_start_s"), [(20, 0), (0, 20)])
def test_gaze_and_zones_share_one_axis(gaze_start_s, zones_start_s):
    zones = [logged_zone(tick * TICK, Zone.FRONT) for tick in range(10 * zones_start_s, 601)]
    gaze = events(60 - gaze_start_s, gaze_start_s * SECOND)
    report = Rendered(sorted([*zones, *gaze], key=lambda record: record.stamp))
    timeline = report.report.timeline
    assert report.summary["duration_s"] == 60 and len(timeline.pieces) == 1
    assert report.summary["zone_shares"]["front"] == 1
    for times, start_s in (timeline.movements, gaze_start_s), (timeline.zones, zones_start_s):
        assert np.flatnonzero(times.any(axis=1))[0] == start_s * SECOND // timeline.width


def test_days_between_recordings_are_cut_out_and_said():
    later = 86_400 * SECOND
    gap = EyeEvent(start=8 * SECOND, stamp=later, event=Movement.LOSS)
    report = Rendered([*events(8), gap, *events(8, later)])
    figures = report.summary["eye_events"]
    assert report.summary["duration_s"] == 16 and figures["shares"]["loss"] == 0
    assert (figures["long_gaps"], figures["long_gaps_s"]) == (1, 86_392)


def test_tasks_that_trail_the_events_keep_their_time_and_stay_text():
    label = '"><script>alert(1)</script>'
    tasks = [
        SecondaryTask(
            stamp=t * SECOND, task=label if t < 50 else "none", basis=TaskBasis.EYE_MOVEMENTS
        )
        for t in range(201)
    ]
    report = Rendered([*events(200), *tasks])
    assert report.summary["tasks"]["shares"][label] == 0.25
    assert "<script" not in report.page and "&lt;script&gt;" in report.page


def test_tasks_that_trail_a_jump_of_the_clock_keep_their_time():
    def tasks(label):
        return [SecondaryTask(stamp=t * SECOND, task=label) for t in range(41)]

    report = Rendered([*events(40), *events(40), *tasks("none"), *tasks("reading")])
    assert report.summary["tasks"]["shares"]["reading"] == 0.5


def test_minutes_without_gaze_stay_in_the_picture():
    loss = EyeEvent(start=8 * SECOND, stamp=152 * SECOND, event=Movement.LOSS)
    summary = Rendered([*events(8), loss, *events(8, 152 * SECOND)]).summary
    assert (summary["duration_s"], summary["eye_events"]["shares"]["loss"]) == (160, 0.9)


def test_eye_stills_give_only_the_pupils_figures():
    found = Pupil(stamp=0, found=True, major_axis=30, confidence=0.8, eye=EyeState.OPEN)
    report = Rendered([found, found, found, Pupil(stamp=0, eye=EyeState.CLOSED)], timed=False)
    pupils = report.summary["pupils"]
    assert report.sections == ["Pupil"] and pupils["eye_shares"]["closed"] == 0.25
    assert (pupils["found_share"], pupils["mean_diameter_px"]) == (0.75, 30)
    assert Rendered([Pupil(stamp=0)], timed=False).summary["pupils"]["mean_confidence"] is None


def test_hours_of_gaze_make_a_small_page():
    report = Rendered(events(3 * 3600))
    assert report.summary["eye_events"]["counts"]["saccade"] == 8100
    assert len(report.page) < 300_000


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(deadline=None, max_examples=60)
@given(
    st.lists(
        st.builds(
            EyeEvent,
            start=STAMPS,
            stamp=STAMPS,
            event=st.sampled_from(Movement),
            unit=st.sampled_from(GazeUnit),
            azimuth_change=VALUES,
            elevation_change=VALUES,
            offsets=ARRAYS,
            azimuth=ARRAYS,
            elevation=ARRAYS,
        ),
        max_size=12,
    )
)
def test_any_events_give_a_page_and_plain_json(records):
    report = Rendered(records)
    json.dumps(report.summary, allow_nan=False)
    assert not re.search(r"\b(nan|inf)\b", report.page)


@given(st.lists(st.integers(0, 40), max_size=20))
def test_thinning_is_even(sizes):
    thinned, count = Thinned(10), 0
    for size in sizes:
        thinned.add(np.repeat(np.arange(count, count := count + size), 2).reshape(-1, 2))
    kept = thinned.points[:, 0]
    assert min(count, 5) <= len(kept) <= 10 and len(set(np.diff(kept))) <= 1
