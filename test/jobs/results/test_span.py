import numpy as np

from gaze_dynamics.core.records import Face, GazeSample, GazeZone, VehicleState
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.results.span import RecordingClock, Watched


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


def test_a_topic_that_overtakes_the_cabin_waits_for_it_and_does_not_lengthen_the_recording():
    taken = []
    watched = Watched(taken.append, padded=False)
    zones = [GazeZone(stamp=t * SECOND) for t in range(10, 16)]
    for record in (zones[0], *(VehicleState(stamp=t * SECOND) for t in (14, 25)), *zones[1:]):
        watched.add(record)
    watched.close()
    assert [record.stamp // SECOND for record in taken] == [10, 11, 12, 14, 13, 14, 15]
