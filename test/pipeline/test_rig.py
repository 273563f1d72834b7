"""A car that release 0.1 calibrated on synthetic faces, and faces from either gaze method."""

import shutil
from functools import partial
from math import degrees
from pathlib import Path

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeState, FrontStatus, GazeBasis, GazeMethod, Zone
from gaze_dynamics.io.models.calibration import read_calibration, write_calibration
from gaze_dynamics.io.models.file import read_model
from gaze_dynamics.io.models.zones import read_zone_model
from gaze_dynamics.jobs.calibrate.folder import CarFolder
from gaze_dynamics.jobs.doctor.models import check_models
from gaze_dynamics.pipeline.config import Config, load_config
from gaze_dynamics.pipeline.rig import outdated_files
from gaze_dynamics.pipeline.stages.zone_classifier import (
    build_zone_classifier,
    learned_calibration,
    save_calibration,
)
from gaze_dynamics.report.warnings import Warnings
from gaze_dynamics.zones.calibration import Front
from support.cars import PLACES, Sitter
from support.drivers import Drive, by_network, looking

OLD_CAR = Path(__file__).parents[1] / "io" / "stored_v1" / "car"
BIAS = (4, -18)  # taken for the geometry's gaze, it would put the road in the speedometer
NETWORK = partial(by_network, bias=BIAS)
LAP = (0, -55)
PROVISIONAL, CONFIRMED = FrontStatus.PROVISIONAL, FrontStatus.CONFIRMED


@pytest.fixture
def car(tmp_path):
    return load_config(shutil.copytree(OLD_CAR, tmp_path / "car") / "settings.yaml")


@pytest.fixture(params=["mounted", "unmounted"])
def old_front(request, car):
    if request.param == "mounted":
        return car.changed(zone_model=None, layout=None)
    car.calibration.write_text(car.calibration.read_text().partition("frame:")[0])
    return Config(calibration=car.calibration)


def drive(config):
    return Drive(build_zone_classifier(config), NETWORK)


def assert_on_the_road(zone, status):
    assert (zone.zone, zone.basis, zone.front) == (Zone.FRONT, GazeBasis.EYES, status)
    assert max(abs(degrees(zone.azimuth)), abs(degrees(zone.elevation))) < 1.5


def test_an_old_front_is_checked_then_learned_afresh_and_stored_after_driving(old_front):
    story = drive(old_front)
    assert_on_the_road(story.look(2.5), PROVISIONAL)
    assert_on_the_road(story.look(2), CONFIRMED)
    front = story.classifier.front.front
    assert front.method is GazeMethod.NETWORK
    assert list(map(degrees, front.gaze)) == pytest.approx(BIAS, abs=1.1)
    assert learned_calibration(story.classifier, old_front) is None

    assert_on_the_road(story.look(32, speed=20.0), CONFIRMED)
    save_calibration(old_front.calibration, learned_calibration(story.classifier, old_front))
    stored = read_calibration(old_front.calibration)
    assert (stored.format_version, stored.gaze_method) == (2, "network")
    assert stored.head == read_calibration(OLD_CAR / "front.yaml").head
    assert outdated_files(old_front) == []
    assert_on_the_road(drive(old_front).look(0.1), CONFIRMED if old_front.mounts else PROVISIONAL)


def test_a_look_down_with_the_eyes_alone_neither_checks_it_nor_becomes_front(old_front):
    def eyes_alone(face):
        face.head_elevation = 0.0
        return NETWORK(face)

    story = Drive(build_zone_classifier(old_front), eyes_alone)
    zone = story.look(20, 0, -25)
    assert (zone.zone, zone.front) == (Zone.SPEEDOMETER, PROVISIONAL)
    assert_on_the_road(story.look(25), CONFIRMED)
    assert story.look(60, 0, -25).zone == Zone.SPEEDOMETER


def test_checked_in_sunglasses_it_is_learned_afresh_when_they_come_off(old_front):
    story = drive(old_front)
    assert story.look(40, eyes=EyeState.UNKNOWN, speed=20.0).front == CONFIRMED
    assert learned_calibration(story.classifier, old_front) is None
    assert_on_the_road(story.look(0.1), CONFIRMED)
    assert_on_the_road(story.look(5, speed=20.0), CONFIRMED)
    assert learned_calibration(story.classifier, old_front).gaze_method == "network"


def test_under_a_mount_a_driver_who_mostly_looks_at_the_lap_never_makes_it_front(car):
    story = Drive(build_zone_classifier(car), by_network)
    for _ in range(8):
        assert story.look(7, *LAP, speed=25.0).zone == Zone.LAP
        road = story.look(3, speed=25.0)
    assert (road.zone, road.front) == (Zone.FRONT, CONFIRMED)
    assert learned_calibration(story.classifier, car) is None


def test_a_frozen_old_front_is_checked_and_keeps_the_geometrys_gaze(old_front):
    config = old_front.changed(zone_classifier={"adapt": False})
    story = drive(config)
    assert_on_the_road(story.look(0.1), PROVISIONAL)
    assert_on_the_road(story.look(40, speed=20.0), CONFIRMED)
    assert story.classifier.front.front == Front.of(read_calibration(config.calibration))
    assert learned_calibration(story.classifier, config) is None
    assert "adapt: false" in outdated_files(config)[0]
    assert drive(config).look(60, 45, speed=20.0).front == PROVISIONAL


def test_an_old_estimate_gains_the_networks_gaze_and_stays_provisional(tmp_path):
    ahead = "{azimuth_deg: 0, elevation_deg: 0}"
    (tmp_path / "front.yaml").write_text(f"head: {ahead}\ngaze: {ahead}\n")
    story = drive(Config(calibration=tmp_path / "front.yaml"))
    assert_on_the_road(story.look(0.1), PROVISIONAL)
    assert_on_the_road(story.look(10), PROVISIONAL)
    assert story.classifier.front.front.method is GazeMethod.NETWORK


@pytest.mark.parametrize("zone", [Zone.FRONT, Zone.LEFT, Zone.SPEEDOMETER])
def test_an_old_car_reads_a_new_face_as_it_read_the_old_one(car, zone):
    classifier, (forest, _) = build_zone_classifier(car), read_zone_model(car.zone_model)
    new, old = NETWORK(looking(0, *PLACES[zone])), by_network(looking(0, *PLACES[zone]))
    old.gaze_method = GazeMethod.UNKNOWN
    assert forest.vote(new) == classifier.classify(new).zone == zone
    expected = pytest.approx(classifier.classify(old).probabilities, abs=1e-6)
    assert classifier.classify(new).probabilities == expected


def test_each_old_file_is_named_with_its_remedy(car):
    notes = outdated_files(car)
    assert [Path(note.partition(": ")[0]) for note in notes] == [
        car.calibration,
        car.zone_model,
        car.layout,
    ]
    _, findings = check_models(car, has_weights=False)
    assert all(note in str(findings) for note in (notes[0].partition(": ")[0], "`calibrate` again"))
    assert outdated_files(Config(layout=car.layout)) == []  # a person may have written it


def test_a_new_car_reads_an_old_face_by_its_head_alone(car, tmp_path):
    sitter = Sitter()
    stares = [sitter.stare(zone, PLACES[zone]) for zone in (Zone.FRONT, Zone.LEFT)]
    for face in (face for stare in stares for face in stare.faces):
        NETWORK(face)
    CarFolder(tmp_path / "new", car, (), "paper", False).fill(stares, car, Warnings())
    new = load_config(tmp_path / "new" / "settings.yaml")
    assert outdated_files(new) == []
    with pytest.raises(InputError, match="format version 2"):  # as release 0.1 reads it
        read_model(new.zone_model, "zones")

    story = Drive(build_zone_classifier(new))
    zone = story.look(40, speed=20.0)
    assert (zone.zone, zone.basis) == (Zone.FRONT, GazeBasis.HEAD)
    assert learned_calibration(story.classifier, new) is None
    old = by_network(looking(0))
    old.gaze_method = GazeMethod.UNKNOWN
    assert read_zone_model(new.zone_model)[0].vote(old) == Zone.UNKNOWN


def test_a_front_without_a_method_is_a_true_direction(tmp_path):
    write_calibration(tmp_path / "front.yaml", Front((0.0, 0.0), (0.0, 0.0)).stored(True))
    zone = drive(Config(calibration=tmp_path / "front.yaml")).look(0.1)
    assert zone.basis == GazeBasis.EYES and degrees(zone.elevation) < -10
