"""A new driver, and learning Front again."""

import pytest

from gaze_dynamics.core.mount import STRAIGHT_AHEAD
from gaze_dynamics.core.records import Action, Command, FrontStatus, Zone, ZoneReason
from gaze_dynamics.io.models.calibration import read_calibration, write_calibration
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages.zone_classifier import STAGE, build_zone_classifier
from gaze_dynamics.zones.calibration import Front
from support.drivers import Drive

MOUNTED = Config(cameras={"cabin": Camera(mount=STRAIGHT_AHEAD)})
ELSEWHERE = {"bias": (30, -8)}


def told(drive, action):
    assert not drive.classifier.step(Command(stamp=0, action=action))
    return drive


def seen(gaze):
    return gaze.zone, gaze.front


def test_a_new_driver_does_not_inherit_the_usual_look():
    drive = Drive(build_zone_classifier(Config()))
    drive.look(20)
    assert told(drive, Action.ACKNOWLEDGE).look(2, **ELSEWHERE).zone != Zone.FRONT
    assert told(drive, Action.NEW_DRIVER).look(0.1).reason == ZoneReason.LEARNING_FRONT
    assert seen(drive.look(2, **ELSEWHERE)) == (Zone.FRONT, FrontStatus.PROVISIONAL)


def test_a_new_driver_keeps_a_mount_and_must_agree_with_a_front_from_driving():
    drive = Drive(build_zone_classifier(MOUNTED))
    assert told(drive, Action.NEW_DRIVER).look(0.1).front == FrontStatus.CONFIRMED
    drive = Drive(build_zone_classifier(Config()))
    assert drive.look(32, speed=20.0).front == FrontStatus.CONFIRMED
    assert told(drive, Action.NEW_DRIVER).look(1).front == FrontStatus.PROVISIONAL
    assert drive.look(4).front == FrontStatus.CONFIRMED


@pytest.mark.parametrize("config", [Config(), MOUNTED], ids=["no mount", "mount"])
def test_front_is_learned_again_and_stored_only_once_driving_confirms_it(config, tmp_path):
    config, old = config.changed(calibration=tmp_path / "front.yaml"), Front((0.0, 0.0), (0.0, 0.0))
    stored = old.stored(confirmed=True).model_copy(update={"mounts": config.mounts})
    write_calibration(config.calibration, stored)
    drive = Drive(build_zone_classifier(config))
    store = STAGE.store(drive.classifier, config, "")
    assert drive.look(5).front == FrontStatus.CONFIRMED

    told(drive, Action.LEARN_FRONT)
    assert seen(drive.look(60, **ELSEWHERE)) == (Zone.FRONT, FrontStatus.PROVISIONAL)
    store.write(store.snapshot())
    assert read_calibration(config.calibration) == stored

    assert seen(drive.look(32, speed=20.0, **ELSEWHERE)) == (Zone.FRONT, FrontStatus.CONFIRMED)
    assert drive.classifier.front.has_moved and not drive.classifier.problems()
    store.write(store.snapshot())
    restarted = Drive(build_zone_classifier(config))
    assert seen(restarted.look(5, **ELSEWHERE)) == (Zone.FRONT, FrontStatus.CONFIRMED)


def test_a_zone_model_is_trusted_again_if_front_turns_out_where_it_was():
    drive = told(Drive(build_zone_classifier(MOUNTED)), Action.LEARN_FRONT)
    assert drive.classifier.front.has_moved
    assert drive.look(32, speed=20.0).front == FrontStatus.CONFIRMED
    assert not drive.classifier.front.has_moved
