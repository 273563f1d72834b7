import numpy as np
import pytest

from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.jobs.doctor.observation import Observation, check_clock, check_rate, check_stamps
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.topics import image_topic
from support.findings import assert_troubles

START = 1000 * SECOND


def judged(rate_hz=30, stamp=lambda arrival: arrival, until_s=3, name="cabin", **camera):
    config = Config(cameras={"cabin": camera}, road_camera={})
    seen = Observation(image_topic(config, name))
    for index in range(until_s * rate_hz):
        arrival = START + index * SECOND // rate_hz
        seen.add(Frame(stamp=stamp(arrival), pixels=np.zeros((2, 2), np.uint8)), arrival)
    return [
        *check_rate("it", seen, config, START + 3 * SECOND),
        *check_stamps("it", seen),
        *check_clock("it", seen, config),
    ]


def shifted(by_s):
    return lambda arrival: arrival + nanoseconds(by_s)


@pytest.mark.parametrize(
    ("sensor", "expected"),
    [
        ({}, []),
        ({"rate_hz": 3}, ["fault it: 3.0 Hz*"]),
        ({"rate_hz": 3, "name": "road"}, []),
        ({"rate_hz": 10}, ["warning it: 10.0 Hz, where 15 Hz*"]),
        ({"frame_rate_hz": 60}, ["warning it: 30.0 Hz, where 60 Hz*"]),
        ({"until_s": 1}, ["fault it: nothing usable came in the last 2.0 s*"]),
        ({"stamp": lambda _: 0}, ["warning it: stamps are zero*"]),
        ({"stamp": lambda _: START}, ["fault it: nothing usable*", "warning it: 89 of 90*"]),
        ({"stamp": shifted(-0.1)}, []),
        ({"stamp": shifted(-0.5)}, ["fault it: stamps are 0.50 s behind*to 0.50"]),
        ({"stamp": shifted(-0.5), "name": "road"}, []),
        ({"stamp": shifted(37), "time_offset_s": -7}, ["fault it: *30.00 s ahead*to -37.00"]),
        ({"stamp": shifted(37), "time_offset_s": -37}, []),
    ],
)
def test_rates_and_stamps(sensor, expected):
    assert_troubles(judged(**sensor), *expected)
