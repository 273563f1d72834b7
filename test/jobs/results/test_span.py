import numpy as np

from gaze_dynamics.core.records import Face, GazeSample, GazeZone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.results.span import RecordingClock


def summary_of(records):
    clock = RecordingClock()
    for record in records:
        clock.add(record)
    return clock.summary()


def test_a_hole_is_not_recorded_time_although_the_zones_fill_it():
    faces = [Face(stamp=t * SECOND) for t in (10, 11, 12, 50, 51)]
    zones = [GazeZone(stamp=t * SECOND) for t in range(10, 53)]
    assert summary_of(faces + zones) == {
        "start_ns": 10 * SECOND,
        "end_ns": 52 * SECOND,
        "jumps_back": 0,
        "recorded_ns": 3 * SECOND,
    }


def test_blocks_of_gaze_count_by_their_samples():
    offsets = np.array([-10.0, -9, -1, 0])
    summary = summary_of(GazeSample(stamp=t * SECOND, offsets=offsets) for t in (20, 31, 15))
    assert (summary["start_ns"], summary["jumps_back"]) == (10 * SECOND, 1)
    assert summary["recorded_ns"] == 7 * SECOND
