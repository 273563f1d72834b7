import runpy
import subprocess
import sys
from math import inf, nan
from pathlib import Path

import cv2
import numpy as np
import pytest

import gaze_dynamics as gd
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from support.faces import noisy
from support.recordings import write_lens
from support.stories import gaze

AHEAD = {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}
MOUNTED = {"cameras": {"cabin": AHEAD}}
BLACK = np.zeros((48, 64), np.uint8)


def film(monitor, picture, start_s, end_s, cameras=(None,), **vehicle):
    rng = np.random.default_rng(0)
    for t in np.arange(start_s, end_s, 0.1):
        if vehicle:
            monitor.set_vehicle(t, **vehicle)
        for camera in cameras:
            now = monitor.process(noisy(picture, rng, sigma=1), t, camera)
    return now


def test_it_answers_as_analyze_does_even_from_a_buffer_that_is_reused(face_clip, tmp_path):
    write_lens(tmp_path / "lens.yaml", 193, 144, 300)
    config = {"cameras": {"cabin": AHEAD | {"camera_info": tmp_path / "lens.yaml"}}}
    gd.analyze(face_clip, tmp_path / "out", config=config)
    results, monitor, answers = gd.load(tmp_path / "out"), gd.Monitor(config), []
    buffer = np.empty((144, 193, 3), np.uint8)
    with VideoReader(face_clip) as clip:
        for frame in clip:
            buffer[:] = frame.pixels
            answers.append(monitor.process(buffer, seconds(frame.stamp)))
    assert [now.zone.zone.label for now in answers] == results.zones.zone.tolist()
    azimuths = np.degrees([now.zone.azimuth for now in answers])
    assert azimuths == pytest.approx(results.zones.azimuth_deg, abs=1e-3, nan_ok=True)
    states = results.state.set_index("t")
    for now in answers:
        row = states.loc[seconds(now.state.stamp)]
        assert (now.readiness.readiness.label, ";".join(now.state.reasons)) == (
            row.readiness,
            row.reasons,
        )


def test_a_camera_that_stops_is_noticed_while_waiting(portrait):
    monitor = gd.Monitor(MOUNTED)
    assert monitor.now.readiness.readiness.label == "unknown"
    assert film(monitor, portrait, 0, 1, speed=25).zone.reason.label == "observed"
    assert "no_cabin_input" in monitor.wait(2).readiness.reasons
    assert monitor.wait(12).state.alert == 1


@pytest.mark.parametrize(("speed", "alert"), [(0, 0), (25, 1)])
def test_the_vehicles_speed_decides_whether_an_empty_seat_alerts(speed, alert):
    now = film(gd.Monitor(), BLACK + 100, 0, 11, speed=speed, control_mode="Manual")
    assert (now.state.alert, "vehicle" in now.state.missing_inputs) == (alert, False)


def test_a_second_camera_takes_over_and_the_dead_one_is_named(portrait):
    monitor = gd.Monitor({"cameras": {"dash": AHEAD, "pillar": AHEAD}})
    assert film(monitor, portrait, 0, 1, ["dash", "pillar"]).face.camera in ("dash", "pillar")
    now = film(monitor, portrait, 1, 2, ["pillar"])
    assert (now.face.camera, now.state.missing_inputs[0]) == ("pillar", "dash_camera")


def test_every_usual_array_shows_the_face(portrait):
    monitor, grey = gd.Monitor(), cv2.cvtColor(portrait, cv2.COLOR_BGR2GRAY)
    with_alpha, strided = cv2.cvtColor(portrait, cv2.COLOR_BGR2BGRA), np.asfortranarray(portrait)
    for t, image in enumerate([grey, grey[..., None], grey * np.uint16(16), with_alpha, strided]):
        assert monitor.process(image, t).face.tracking.label == "mesh"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: m.process(None, 1), "NumPy array, not NoneType"),
        (lambda m: m.process(BLACK / 255, 1), "uint8 or uint16, not float64"),
        (lambda m: m.process(np.zeros((3, 48, 64), np.uint8), 1), r"not \(3, 48, 64\)"),
        (lambda m: m.process(BLACK[:0], 1), r"not \(0, 64\)"),
        (lambda m: m.process(BLACK, nan), "t must be in seconds"),
        (lambda m: m.process(BLACK, 1.8e12), "t must be in seconds"),
        (lambda m: m.process(BLACK, None), "t must be a number"),
        (lambda m: m.process(BLACK, 1, "road"), "no camera 'road' among cabin"),
        (lambda m: m.set_vehicle(1, speed=inf), "speed cannot be inf"),
        (lambda m: m.set_vehicle(1, turn_signal="up"), "turn_signal is 'up', not one of"),
        (lambda m: gd.Monitor({"drive_sid": "left"}), "drive_sid"),
    ],
)
def test_bad_input_names_its_cause_and_loses_nothing(portrait, call, cause):
    monitor = gd.Monitor()
    with pytest.raises(gd.InputError, match=cause):
        call(monitor)
    assert monitor.process(portrait, 1).face.tracking.label == "mesh"


def test_the_example_follows_a_clip(face_clip, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["monitor_video.py", str(face_clip)])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/monitor_video.py"))
    assert "front, attentive" in capsys.readouterr().out


def test_the_import_loads_no_library_and_a_monitor_leaves_its_host_alone():
    script = """
import sys, gaze_dynamics as gd
assert not {"numpy", "cv2", "pydantic"} & sys.modules.keys()
import cv2, os
cv2.setNumThreads(3)
os.dup2 = None
gd.Monitor({"road_camera": {}})
assert cv2.getNumThreads() == 3 and "rclpy" not in sys.modules
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.fixture
def ready_monitor(face_clip):
    monitor = gd.Monitor(MOUNTED)
    with VideoReader(face_clip) as clip:
        for index, frame in enumerate(clip):
            t = 100 + index / 30
            if index % 10 == 0:  # from a bus whose clock runs ahead
                monitor.set_vehicle(t + 0.5, speed=25)
            if monitor.process(frame.pixels, t).readiness.readiness.label == "ready":
                return monitor, frame.pixels, t
    pytest.fail("never ready")


def test_a_clock_that_stops_ends_readiness(ready_monitor):
    monitor, image, t = ready_monitor
    answers = [monitor.process(image, t).readiness.readiness.label for _ in range(3)]
    assert answers == ["ready", "ready", "unknown"]
    assert "`t` did not advance" in monitor.problems()[-1]


def test_a_clock_that_jumps_back_ends_readiness_at_once(ready_monitor):
    monitor, image, _ = ready_monitor
    with pytest.warns(UserWarning, match="jumped back"):
        assert monitor.process(image, 0).readiness.readiness.label == "unknown"


def test_times_in_milliseconds_and_cameras_on_two_clocks_are_reported():
    monitor = gd.Monitor({"cameras": {"dash": {}, "pillar": {}}})
    for camera, t in ("pillar", 0), ("dash", 0), ("dash", 33.3):
        monitor.process(BLACK, t, camera)
    behind, slow = monitor.problems()
    assert "pillar is 33.3 s behind" in behind and "33.3 s apart" in slow


def test_a_takeover_is_followed_from_the_request_to_the_driver_s_control():
    monitor = gd.Monitor()
    assert monitor.now.takeover.progress.label == "unknown"
    film(monitor, BLACK, 0, 1, control_mode="automated", steering_torque=0)
    monitor.request_takeover(1, time_budget=8)
    assert film(monitor, BLACK, 1, 2, hands_on=False).takeover.progress.label == "requested"
    assert film(monitor, BLACK, 2, 3, steering_torque=2).takeover.progress.label == "hands_on"
    now = film(monitor, BLACK, 3, 3.5, control_mode="manual", brake=0.4, belt="open")
    done = now.takeover
    assert (done.progress.label, done.ended, done.time_budget) == ("in_control", True, 8)
    assert (done.hands_on, done.elapsed) == pytest.approx((1, 2), abs=0.25)
    assert "belt_open" in now.readiness.reasons
    monitor.withdraw_request(3.5)
    film(monitor, BLACK, 3.5, 4, control_mode="automated")
    monitor.request_takeover(4)
    monitor.withdraw_request(4.5)
    unanswered = monitor.wait(5.5).takeover
    assert (unanswered.ended, unanswered.elapsed) == (True, 0.5)
    for bad in {"hands_on": "no"}, {"hands_on": []}, {"brake": 40}, {"belt": "on"}:
        with pytest.raises(gd.InputError, match=next(iter(bad))):
            monitor.set_vehicle(6, **bad)


def test_a_new_driver_starts_without_the_last_one_s_history(portrait):
    monitor = gd.Monitor(MOUNTED)
    assert film(monitor, portrait, 0, 1).readiness.since_road == pytest.approx(0, abs=0.2)
    monitor.new_driver(1)
    assert np.isnan(monitor.wait(1.15).readiness.since_road)


def test_learning_front_again_sets_the_mount_aside(portrait):
    monitor = gd.Monitor(MOUNTED)
    assert film(monitor, portrait, 0, 0.3).zone.front.label == "confirmed"
    monitor.learn_front(0.3)
    assert film(monitor, portrait, 0.3, 0.5).zone.reason.label == "learning_front"


def test_acknowledging_ends_a_drowsiness_warning_and_the_driver_stays_drowsy():
    monitor, t = gd.Monitor(), 1.0
    for name in ["front"] * 120 + (["eyes_closed"] * 9 + ["front"] * 15) * 5:
        t += 0.1  # no clip shows a drowsy driver, so the zones go in directly
        monitor._runner.push(GAZE_ZONE, gaze(nanoseconds(t), name))
        if monitor.now.state.alert and name == "front":
            break
    assert monitor.now.state.alert == 1
    monitor.acknowledge(t)
    state = monitor.wait(t + 0.15).state
    assert (state.alert, state.drowsiness.label) == (0, "drowsy")
