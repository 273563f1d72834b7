from math import radians, tan

import numpy as np
import pytest

from benchmarks.scorers.lane import (
    CLIP_MARKINGS,
    CLIP_SHEAR,
    Shear,
    follow,
    has_markings,
    known_share,
    read_hard_roads,
    read_road_clip,
    read_road_stills,
    score_crossing,
    touches,
)
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.stage import LaneStage
from gaze_dynamics.core.records import Frame, Side
from gaze_dynamics.io.media.video import VideoReader
from support.roads import Camera, render


@pytest.fixture(scope="module")
def clip(shared_data):
    return read_road_clip(shared_data / "road")


def test_a_shear_shows_what_a_moved_camera_would_see():
    camera = Camera()
    lens = camera.intrinsics
    shear = Shear(lens.cy - lens.fy * tan(radians(camera.pitch_deg)), camera.height)
    (warped,) = shear.frames([Frame(stamp=0, pixels=render(travelled=5))], np.array([0.5]))
    moved = render(offset=0.5, travelled=5)
    assert np.mean(np.abs(warped.pixels.astype(int) - moved)[:, 100:] > 60) < 0.001


def test_the_real_clip_keeps_its_lane(clip):
    states = follow(clip)
    assert np.mean([has_markings(state, CLIP_MARKINGS) for state in states]) >= 0.95
    assert not touches(states)


def test_the_real_stills_show_their_markings(shared_data):
    stage, stills = LaneStage(LaneParameters()), read_road_stills(shared_data / "road")
    assert len(stills) == 14
    assert sum(has_markings(stage.still(frame), label) for frame, label in stills.values()) >= 12


@pytest.mark.parametrize(("speed", "side"), [(1.0, Side.LEFT), (-1.5, Side.RIGHT)])
def test_the_real_clip_warped_sideways_touches_once(clip, speed, side):
    crossing = score_crossing(clip[:130], CLIP_SHEAR, speed, 1.0)
    assert crossing.sides == [side]
    assert abs(crossing.error_s) < 0.1
    assert crossing.known == 1


def test_hard_roads_with_clear_markings_have_a_lane_and_only_their_real_touches(shared_data):
    roads = [road for road in read_hard_roads(shared_data / "hard_roads").values() if road.clear]
    assert len(roads) == 10
    for road in roads:
        with VideoReader(road.path) as video:
            states = follow(video)
        assert known_share(states) > 0.7, road.path.name
        assert [state.touching for state in touches(states)] == road.crossings, road.path.name
