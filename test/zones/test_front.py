from math import degrees, nan

import pytest

from gaze_dynamics.core.records import (
    ControlMode,
    EyeState,
    FrontStatus,
    GazeBasis,
    Tracking,
    Zone,
    ZoneReason,
)
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_zone_map
from gaze_dynamics.zones.calibration import Calibration, Direction
from gaze_dynamics.zones.stage import ZoneClassifier, ZoneParameters
from support.drivers import Drive

LAP = (0, -55)
FROM_MIRROR = (35, -8)
DEFAULTS = ZoneParameters()


def drive(parameters=DEFAULTS, **options):
    return Drive(ZoneClassifier(load_zone_map(Config()), parameters, **options))


def stored(confirmed):
    front = Direction(azimuth_deg=FROM_MIRROR[0], elevation_deg=FROM_MIRROR[1])
    return Calibration(confirmed=confirmed, head=front, gaze=front)


def test_facing_the_camera_is_not_front():
    story = drive()
    first = story.look(0.1, bias=FROM_MIRROR)
    assert (first.zone, first.reason) == (Zone.UNKNOWN, ZoneReason.LEARNING_FRONT)
    usual = story.look(10, bias=FROM_MIRROR)
    assert (usual.zone, usual.front) == (Zone.FRONT, FrontStatus.PROVISIONAL)
    assert story.look(1, bias=(0, 0)).zone == Zone.REARVIEW


@pytest.mark.parametrize(
    "vehicle",
    [
        {},
        {"speed": 0.0},
        {"speed": nan},
        {"speed": 30.0, "mode": ControlMode.AUTOMATED},
        {"speed": 30.0, "mode": ControlMode.UNKNOWN},
    ],
    ids=str,
)
def test_only_manual_driving_confirms_front(vehicle):
    zone = drive().look(2 * DEFAULTS.confirm_s, **vehicle)
    assert (zone.front, zone.calibration_progress) == (FrontStatus.PROVISIONAL, 0)


def test_a_stale_speed_confirms_nothing():
    story = drive()
    story.look(1, speed=30.0)
    assert story.look(2 * DEFAULTS.confirm_s).front == FrontStatus.PROVISIONAL


def test_a_film_watched_while_parked_is_forgotten_once_driving_confirms_front():
    story = drive()
    story.look(120, -30, -25, speed=0.0)
    half_way = story.look(DEFAULTS.confirm_s / 2, speed=20.0)
    assert half_way.calibration_progress == pytest.approx(0.5, abs=0.02)
    zone = story.look(DEFAULTS.confirm_s, speed=20.0)
    assert (zone.zone, zone.front) == (Zone.FRONT, FrontStatus.CONFIRMED)
    assert story.look(600, -30, -25, speed=30.0, mode=ControlMode.AUTOMATED).zone == (
        Zone.CENTER_STACK
    )


def test_driving_with_no_dominant_direction_confirms_nothing():
    story = drive()
    for _ in range(20):
        for azimuth in (-60, 0, 60):
            zone = story.look(1, azimuth, speed=20.0)
    assert zone.front == FrontStatus.PROVISIONAL
    assert zone.calibration_progress < 1


@pytest.mark.parametrize("speed", [None, 25.0])
@pytest.mark.parametrize("eyes", [EyeState.OPEN, EyeState.UNKNOWN])
def test_with_a_mount_a_driver_who_mostly_looks_at_the_lap_reads_lap(speed, eyes):
    story = drive(mounted=True)
    for _ in range(30):
        assert story.look(7, *LAP, speed=speed, eyes=eyes).zone == Zone.LAP
        road = story.look(3, speed=speed, eyes=eyes)
        # The head alone cannot tell a look at the lap from a wrong mount.
        status = FrontStatus.CONFIRMED if eyes == EyeState.OPEN else FrontStatus.PROVISIONAL
        assert (road.zone, road.front) == (Zone.FRONT, status)


def test_a_confirmed_front_adapts_only_within_its_bounds():
    story = drive(ZoneParameters(dispute_azimuth_deg=45), mounted=True)
    story.look(200, bias=(25, -3), speed=25.0)
    front = story.classifier.front.front
    assert degrees(front.gaze[0]) == pytest.approx(DEFAULTS.max_azimuth_shift_deg)
    assert degrees(front.gaze[1]) == pytest.approx(-3, abs=1.1)


def test_a_stored_front_is_used_at_once_and_confirmed_once_the_driver_agrees():
    story = drive(calibration=stored(confirmed=True))
    first = story.look(0.1, bias=FROM_MIRROR)
    assert (first.zone, first.front) == (Zone.FRONT, FrontStatus.PROVISIONAL)
    assert story.look(DEFAULTS.recheck_s + 1, bias=FROM_MIRROR).front == FrontStatus.CONFIRMED


def test_a_new_driver_is_checked_again():
    story = drive(calibration=stored(confirmed=True))
    story.look(10, bias=FROM_MIRROR)
    story.look(DEFAULTS.driver_change_s + 1, tracking=Tracking.UNKNOWN)
    taller = (35, -25)
    assert story.look(60, bias=taller).front == FrontStatus.PROVISIONAL
    zone = story.look(DEFAULTS.confirm_s + 1, bias=taller, speed=20.0)
    assert (zone.zone, zone.front) == (Zone.FRONT, FrontStatus.CONFIRMED)


def test_a_stored_estimate_stays_provisional_and_stays_put():
    story = drive(calibration=stored(confirmed=False))
    assert story.look(60, bias=FROM_MIRROR).front == FrontStatus.PROVISIONAL
    assert story.look(300, *LAP, bias=FROM_MIRROR).zone == Zone.LAP


def test_a_fixed_front_ignores_driving():
    story = drive(ZoneParameters(adapt=False), calibration=stored(confirmed=False))
    assert story.look(100, 45, bias=FROM_MIRROR, speed=20.0).zone == Zone.LEFT
    assert story.classifier.front.learned() is None


def test_a_front_learned_in_sunglasses_gains_the_eyes_when_they_come_off():
    story = drive()
    story.look(DEFAULTS.confirm_s + 1, eyes=EyeState.UNKNOWN, speed=20.0)
    assert story.look(0.1, speed=20.0).basis == GazeBasis.HEAD
    assert story.look(DEFAULTS.confirm_s, speed=20.0).basis == GazeBasis.EYES


def test_a_driver_who_comes_back_into_view_looking_down_is_not_watching_the_road():
    story = drive()
    story.look(120)
    story.look(DEFAULTS.driver_change_s + 1, tracking=Tracking.UNKNOWN)
    assert story.look(8, *LAP).zone == Zone.LAP
    assert story.look(1).zone == Zone.FRONT


def test_a_camera_that_stands_in_learns_a_front_of_its_own():
    story = drive(mounted=True)
    zone = story.look(5, bias=FROM_MIRROR, frame_id="toward_pillar")
    assert (zone.zone, zone.front) == (Zone.FRONT, FrontStatus.PROVISIONAL)
    zone = story.look(0.1)
    assert (zone.zone, zone.front) == (Zone.FRONT, FrontStatus.CONFIRMED)


def test_a_frozen_picture_confirms_nothing():
    zone = drive().look(2 * DEFAULTS.confirm_s, speed=20.0, frozen=True)
    assert zone.front != FrontStatus.CONFIRMED
