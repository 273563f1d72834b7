import time
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.nodes.camera.capture import Capture, CaptureClock
from gaze_dynamics.pipeline.sensors import Video
from support.recordings import shade, write_video

MILLISECOND = SECOND // 1000


@given(st.lists(st.integers(0, 30), min_size=2, max_size=50))
def test_stamps_keep_the_sources_spacing_however_frames_arrive(delays):
    clock = CaptureClock()
    times = [index * 33 * MILLISECOND for index in range(len(delays) + 1)]
    arrivals = [
        500 * SECOND + t + d * MILLISECOND for t, d in zip(times, [0, *delays], strict=True)
    ]
    assert list(map(clock.stamp, times, arrivals)) == [500 * SECOND + time for time in times]


@given(st.lists(st.tuples(st.integers(1, 200), st.integers(1, 200)), min_size=2, max_size=50))
def test_stamps_advance_and_stay_just_before_arrival_whatever_the_source_claims(steps):
    own, arrivals = ([t * MILLISECOND for t in accumulate(c)] for c in zip(*steps, strict=True))
    stamps = list(map(CaptureClock().stamp, own, arrivals))
    assert all(a < b for a, b in pairwise(stamps))
    assert all(0 <= a - s <= 100 * MILLISECOND for a, s in zip(arrivals, stamps, strict=True))


def test_while_nobody_takes_them_the_newest_frame_wins_and_the_rest_are_counted(ros, tmp_path):
    write_video(tmp_path / "ramp.mp4", [shade(level) for level in range(0, 250, 50)])
    calls = []
    capture = Capture(
        Video(source=str(tmp_path / "ramp.mp4")), time.time_ns, lambda: calls.append(0)
    )
    capture.start()
    ros.wait(lambda: capture.problem.endswith("ended"))
    assert capture.take().pixels.mean() == pytest.approx(200, abs=5)
    assert (capture.take(), capture.dropped, len(calls)) == (None, 4, 1)
