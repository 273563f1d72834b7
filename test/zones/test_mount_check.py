"""Synthetic drivers under right and wrong mounts, from the selector to readiness."""

import re

import pytest
from ruamel.yaml import YAML

from gaze_dynamics.core.records import (
    Attention,
    ControlMode,
    DriverState,
    FrontStatus,
    GazeZone,
    Readiness,
    TakeoverReadiness,
    VehicleState,
    Zone,
)
from gaze_dynamics.io.models.calibration import write_calibration
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.doctor.content import check_mount
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.offline import OfflineRunner
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.zones.calibration import Front
from support.cars import DASH, PLACES, Sitter
from support.findings import assert_troubles

KINDS = "perspective_selector", "zone_classifier", "driver_state"
ROAD, FILM = (0, 0), (-30, -25)


def mounted(azimuth=0, elevation=0):
    true = DASH["cabin"]
    off = {
        "azimuth_deg": true.azimuth_deg + azimuth,
        "elevation_deg": true.elevation_deg + elevation,
    }
    return Config(cameras={"cabin": {"mount": true.model_dump() | off}})


def setting_in(problem):
    return YAML().load(re.search("`(.*)`", problem)[1])


class Car:
    def __init__(self, config):
        self.sitter, self.last, self.seen = Sitter(), {}, set()
        self.stages = build_stages([s for s in build_graph(config) if s.kind in KINDS], config)
        self.runner = OfflineRunner(self.stages, self._keep)

    def _keep(self, _, record):
        self.last[type(record)] = record
        self.seen |= {repr(getattr(record, name, None)) for name in ("attention", "readiness")}

    def look(self, duration_s, place, mode=None):
        for _ in range(duration_s * 10):
            (face,) = self.sitter.faces(place)
            if mode:
                vehicle = VehicleState(stamp=face.stamp, speed=25.0, control_mode=mode)
                self.runner.push(VEHICLE_STATE, vehicle)
            self.runner.push(face_topic("cabin"), face)
        return self.last[GazeZone].zone, self.last[TakeoverReadiness].readiness

    def problems(self):
        return [problem for stage in self.stages.values() for problem in stage.problems()]


@pytest.mark.parametrize("error", [(0, -16), (0, 16), (59, 0), (0, 59), (170, -30)])
def test_a_wrong_mount_is_disputed_until_manual_driving_replaces_it(error):
    car = Car(mounted(*error))
    car.look(10, ROAD)
    assert not car.seen & {repr(Attention.UNRESPONSIVE), repr(Readiness.READY)}
    pasted = Car(Config(cameras={"cabin": setting_in(car.problems()[0])}))
    assert (pasted.look(5, ROAD), pasted.problems()) == ((Zone.FRONT, Readiness.READY), [])
    assert car.look(45, ROAD, ControlMode.MANUAL)[0] == Zone.FRONT
    assert "replaced" in car.problems()[0]
    assert car.look(1, PLACES[Zone.LEFT])[0] == Zone.LEFT


@pytest.mark.parametrize("mode", [None, ControlMode.AUTOMATED])
@pytest.mark.parametrize(("road_s", "alert"), [(0, 1), (6, 3)])
def test_a_film_never_replaces_a_right_mount(mode, road_s, alert):
    car = Car(mounted())
    if road_s:
        car.look(road_s, ROAD, mode)
    assert car.look(120, FILM, mode) == (Zone.CENTER_STACK, Readiness.NOT_READY)
    assert car.last[DriverState].alert == alert
    assert car.look(1, ROAD, mode)[0] == Zone.FRONT


@pytest.mark.parametrize("has_mount", [True, False])
def test_a_calibrated_camera_that_is_knocked_during_a_drive(tmp_path, has_mount):
    config = mounted() if has_mount else Config()
    ahead = (0.0, 0.0) if has_mount else (0.26, 0.33)
    stored = Front(ahead, ahead).stored(confirmed=True).model_copy(update={"mounts": config.mounts})
    write_calibration(tmp_path / "front.yaml", stored)
    car = Car(config.changed(calibration=tmp_path / "front.yaml"))
    assert car.look(60, ROAD, ControlMode.MANUAL) == (Zone.FRONT, Readiness.READY)
    car.sitter.cameras = mounted(25, 20).mounts
    car.look(45, ROAD, ControlMode.MANUAL)
    assert car.last[GazeZone].front == FrontStatus.PROVISIONAL
    assert "disagrees with the usual gaze" in car.problems()[0]
    assert car.look(90, ROAD, ControlMode.MANUAL)[0] == Zone.FRONT
    assert car.last[GazeZone].front == FrontStatus.CONFIRMED


def test_a_drivers_own_bias_disputes_nothing():
    car = Car(mounted(0, 10))
    assert (car.look(10, ROAD), car.problems()) == ((Zone.FRONT, Readiness.READY), [])


def test_a_phone_in_manual_driving_is_no_knock():
    car = Car(mounted())
    car.look(35, ROAD, ControlMode.MANUAL)
    assert car.look(150, FILM, ControlMode.MANUAL) == (Zone.CENTER_STACK, Readiness.NOT_READY)
    assert car.last[DriverState].attention == Attention.UNRESPONSIVE


def test_a_driver_who_bore_the_mount_out_is_ready_again_after_a_film():
    car = Car(mounted())
    car.look(35, ROAD)
    car.look(120, FILM, ControlMode.AUTOMATED)
    assert car.look(40, ROAD, ControlMode.AUTOMATED) == (Zone.FRONT, Readiness.READY)


def test_analyze_gives_the_mount_that_fits_a_real_driver(shared_data, tmp_path):
    clip = shared_data / "yawdd_clips" / "31-FemaleGlasses-Yawning.avi"
    config = Config(cameras={"cabin": {"mount": {"azimuth_deg": -34, "elevation_deg": 0}}})
    summary = analyze(clip, tmp_path / "wrong", config=config, progress=False)
    assert summary["front"] == "disputed"
    assert "would fit" in (tmp_path / "wrong" / "report.html").read_text()
    config = Config(cameras={"cabin": setting_in(summary["warnings"][0])})
    summary = analyze(clip, tmp_path / "right", config=config, progress=False)
    assert (summary["front"], summary["warnings"]) == ("confirmed", [])


def test_doctor_finds_a_wrong_mount():
    faces = Sitter().stare(Zone.FRONT, ROAD, 30).faces
    assert_troubles(check_mount("cabin", faces, mounted()))
    assert_troubles(check_mount("cabin", faces, mounted(59)), "fault *usual gaze*mount: {azim*")
