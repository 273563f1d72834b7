"""Stories through every stage, from synthetic scenes of one real face or from its cues."""

import numpy as np
import pytest

from gaze_dynamics.core.mount import STRAIGHT_AHEAD
from gaze_dynamics.core.records import DriverState, EyeState, Frame
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.offline import OfflineRunner
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.topics import image_topic
from gaze_dynamics.vision.face.eyes.lids import Eyelids
from gaze_dynamics.vision.face.eyes.network import EyeReading
from gaze_dynamics.vision.face.parameters import FaceParameters
from support.drivers import looking
from support.faces import cabin, cover_eyes, new_stage, noisy, still


def states_from(fed, config):
    records = []
    specs = downstream(build_graph(config), {topic for topic, _ in fed})
    runner = OfflineRunner(build_stages(specs, config), lambda _, record: records.append(record))
    for topic, record in fed:
        runner.push(topic, record)
    return [record for record in records if isinstance(record, DriverState)]


def film(pictures):
    config = Config()
    frames = [Frame(stamp=nanoseconds(n / 10), pixels=pixels) for n, pixels in enumerate(pictures)]
    return states_from([(image_topic(config, "cabin"), frame) for frame in frames], config)


def cues(faces, cameras=("cabin",)):
    config = Config(cameras=dict.fromkeys(cameras, Camera(mount=STRAIGHT_AHEAD)))
    return states_from([(face_topic(face.camera), face) for face in faces], config)


def live(picture, duration_s, gain=1.0, sigma=1.0):
    rng = np.random.default_rng(0)
    return [noisy(picture, rng, gain, sigma) for _ in range(round(10 * duration_s))]


def at(states, time_s):
    return next(state for state in states if seconds(state.stamp) >= time_s)


def test_a_passenger_raises_no_alert_and_is_no_driver(portrait):
    passenger = (0.15, 220)
    both, alone = cabin(portrait, passenger, (0.7, 150)), cabin(portrait, passenger)
    states = film(live(both, 10) + live(alone, 2))
    assert set(at(states, 9.5).reasons) == {"no_sign_of_life", "front_provisional"}
    assert "no_driver" in states[-1].reasons
    assert {state.alert for state in states} == {0}


@pytest.mark.parametrize(("gain", "sigma"), [(1, 1), (0.3, 4)], ids=["bright", "dim"])
def test_sunglasses_leave_the_head_and_are_reported(portrait, gain, sigma):
    shaded = cover_eyes(portrait, still(new_stage(), portrait).landmarks, (15, 15, 15))
    states = film(live(shaded, 20, gain, sigma))
    assert "degraded" in at(states, 10).reasons
    assert (at(states, 8).alert, at(states, 10).alert) == (0, 1)
    assert (at(states, 8).attention.label, states[-1].attention.label) == ("attentive", "unknown")
    assert {state.drowsiness.label for state in states} == {"unknown"}


def test_one_picture_sent_again_and_again_is_a_frozen_camera(portrait):
    states = film(live(portrait, 3) + [portrait] * 150)
    assert "frozen_camera" not in at(states, 2.9).reasons
    later = [state for state in states if seconds(state.stamp) >= 4]
    assert all("frozen_camera" in state.reasons for state in later)
    assert {state.attention.label for state in later} == {"unknown"}


def test_wide_and_narrow_eyes_give_the_same_blinks_and_perclos():
    def last_state(gap):
        lids = Eyelids(FaceParameters(), 0.0)
        wide, shut = (
            EyeReading(0.99, 0.005, gap, 0, 0, 0.1, 0),
            EyeReading(0.1, 0.9, 0.02, 0, 0, 0.1, 0),
        )
        readings = ([wide] * 90 + [shut] * 6 + [wide] * 60 + [shut] * 24) * 7 + [wide] * 30
        eyes = [lids.judge([eye, eye], 0.0, 1 / 30).state for eye in readings]
        return cues([looking(n / 30, eyes=state) for n, state in enumerate(eyes)])[-1]

    for state in (last_state(0.32), last_state(0.18)):
        assert state.perclos == pytest.approx(7 * 0.8 / 43, abs=0.005)
        assert state.blink_duration == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("eyes", "attention", "drowsiness"),
    [(EyeState.OPEN, "distracted", "awake"), (EyeState.CLOSED, "unknown", "asleep")],
)
def test_a_lowered_head_is_distraction_or_sleep_by_its_eyes(eyes, attention, drowsiness):
    faces = [looking(n / 30) for n in range(90)]
    last = cues(faces + [looking(3 + n / 30, 0, -55, eyes=eyes) for n in range(120)])[-1]
    assert (last.attention.label, last.drowsiness.label) == (attention, drowsiness)
    assert last.alert


def test_one_camera_stops_then_both_then_they_return():
    def working(t):
        return ("dash", "pillar") if t < 4 or t >= 16 else ("pillar",) if t < 11 else ()

    faces = [
        looking(t, 0, -55 if 7 <= t < 11 else 0, camera=camera)
        for t in np.arange(600) / 30
        for camera in working(t)
    ]
    states = cues(faces, ("dash", "pillar"))
    one, none, back = at(states, 6), at(states, 15), at(states, 19)
    assert (one.reasons, one.missing_inputs[:2]) == ((), ("dash_camera", "vehicle"))
    assert none.missing_inputs[:3] == ("cabin", "dash_camera", "pillar_camera")
    assert (none.alert, none.attention.label) == (3, "unknown")
    assert (back.reasons, back.alert, back.missing_inputs[0]) == ((), 0, "vehicle")
