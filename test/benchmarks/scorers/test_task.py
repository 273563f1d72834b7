import numpy as np
import pytest

from benchmarks.datasets.task_sets import Activity, read_desk
from benchmarks.datasets.tracker_gaze import tracker_gaze
from benchmarks.scorers.task import accuracy, confusion, pieces
from benchmarks.scorers.task_devices import as_recorded_like, device_probe, resampled
from gaze_dynamics.jobs.evaluate.task.answers import Answer
from support.task_signals import driving, reading, reading_gaze


def test_pieces_do_not_overlap_and_leave_out_a_short_rest():
    gaze = reading_gaze(35, 30)
    cut = [piece.gaze.azimuth for piece in pieces([Activity("a", "reading", gaze)], 10)]
    assert [len(azimuth) for azimuth in cut] == [300] * 3
    np.testing.assert_array_equal(np.concatenate(cut), gaze.azimuth[:900])


def test_a_refusal_is_a_miss():
    found = [Answer("a", "none", "none", 0.9), Answer("a", "none", "unknown", 0)]
    assert accuracy(found) == 0.5
    assert confusion(found) == {"none": {"none": 1, "unknown": 1}}


def test_resampling_changes_the_rate_and_not_the_span():
    gaze = resampled(200)(reading_gaze(10, 30))
    np.testing.assert_allclose(np.diff(gaze.offsets), 1 / 200)
    assert gaze.offsets[0] == pytest.approx(-10, abs=0.05)


def test_the_probe_tells_trackers_and_a_donor_lends_rate_gaps_and_steps():
    windows = []
    for seed in range(40):
        times = np.arange(600) / 60
        if seed % 2:
            points = np.where(times % 2 > 1.8, np.nan, (10 * driving(times, seed)).round())
        else:
            points = reading(times, seed)
        label = "none" if seed % 2 else "reading"
        windows.append(Activity("abc"[seed % 3], label, tracker_gaze(times, *points)))
    assert device_probe(windows) == 1
    alike = as_recorded_like(windows[1].gaze, windows[0].gaze)
    assert np.diff(alike.offsets) == pytest.approx(1 / 30)
    assert np.isnan(alike.azimuth).mean() == pytest.approx(0.085, abs=0.03)
    assert len(np.unique(alike.azimuth)) < 200


def test_two_of_the_published_desk_people_share_samples(shared_data):
    folder = shared_data / "desktop_activity"
    read = {r.person: r.gaze for r in read_desk(folder, as_published=True) if r.label == "reading"}
    points = {person: set(gaze.azimuth + 1j * gaze.elevation) for person, gaze in read.items()}
    assert len(points["P3"] & points["P8"]) > 500
    assert len({recording.person for recording in read_desk(folder)}) == 7
