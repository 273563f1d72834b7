from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.report.timeline import BINS, Timeline, Track


@given(st.lists(st.tuples(st.integers(0, 60 * SECOND), st.sampled_from(Zone)), max_size=30))
def test_widening_the_bins_loses_no_time(lengths):
    timeline, now = Timeline(), 0
    for length, zone in lengths:
        timeline.add_stretch((now, now + length, zone))
        now += length
    totals = [sum(length for length, z in lengths if z == zone) for zone in Zone]
    assert timeline.zones.sum(axis=0).tolist() == totals
    assert len(timeline.zones) == BINS and timeline.zones.sum(axis=1).max() <= timeline.width


def test_jumps_are_cut_out_of_the_axis():
    timeline, far = Timeline(), 10**9 * SECOND
    for start, end in (100, 110), (100, 105), (105, 10**9), (10**9, 10**9 + 5):
        timeline.add_stretch((start * SECOND, end * SECOND, Zone.FRONT))
    assert timeline.length == 20 * SECOND and len(timeline.pieces) == 3
    assert timeline.find(102 * SECOND) == 2 * SECOND
    assert timeline.find(far + SECOND) == timeline.position(far + SECOND) == 16 * SECOND
    assert timeline.find(500 * SECOND) is None


@settings(max_examples=20)
@given(st.integers(0, 4999))
def test_hours_of_flicker_stay_small_and_keep_the_one_grave_moment(moment):
    track = Track("calm", "restless", "grave")
    for n in range(5001):
        track.add(n * SECOND, "grave" if n == moment else track.labels[n % 2])
    assert len(track.runs) <= 1000
    assert [run.end for run in track.runs[:-1]] == [run.start for run in track.runs[1:]]
    assert any(
        run.label == "grave" and run.start <= moment * SECOND < run.end for run in track.runs
    )
    assert (track.held["grave"], track.held.total()) == (SECOND, 5000 * SECOND)
