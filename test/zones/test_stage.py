from math import radians

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.records import EyeState, Face, GazeBasis, Tracking, Zone, ZoneReason
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_zone_map
from gaze_dynamics.zones.simulated import simulated_face
from gaze_dynamics.zones.stage import ZoneClassifier, ZoneParameters
from support.drivers import looking

MAPS = {side: load_zone_map(Config(drive_side=side)) for side in ("left", "right")}


def classifier(side="left"):
    return ZoneClassifier(MAPS[side], ZoneParameters(), mounted=True)


@pytest.mark.parametrize("zone", Zone, ids=lambda zone: zone.label)
def test_every_zone_can_be_reached(zone):
    face = simulated_face(zone, 1, np.random.default_rng(0), camera="cabin")
    assert classifier().classify(face).zone == zone


@given(st.floats(-150, 150), st.floats(-80, 80), st.sampled_from(EyeState))
def test_right_hand_drive_is_the_mirror_image(azimuth, elevation, eyes):
    left = classifier("left").classify(looking(0, azimuth, elevation, eyes=eyes))
    right = classifier("right").classify(looking(0, -azimuth, elevation, eyes=eyes))
    assert left.probabilities.sum() == pytest.approx(1, abs=1e-5)
    assert right.probabilities[[zone.mirrored for zone in Zone]] == pytest.approx(
        left.probabilities, abs=1e-5
    )


def test_eyes_alone_can_leave_the_road():
    face = looking(0)
    face.gaze_elevation = radians(-22)
    zone = classifier().classify(face)
    assert (zone.zone, zone.basis) == (Zone.SPEEDOMETER, GazeBasis.EYES)


def test_covered_eyes_fall_back_to_the_head_and_give_no_gaze_sample():
    zone, sample = classifier().step(looking(0, 50, eyes=EyeState.UNKNOWN))
    assert (zone.zone, zone.basis) == (Zone.LEFT, GazeBasis.HEAD)
    assert np.isnan(sample.azimuth).all()


@pytest.mark.parametrize(("turn", "zone"), [(80, Zone.LEFT_SHOULDER), (-80, Zone.RIGHT_SHOULDER)])
def test_a_coarse_profile_is_a_shoulder_check(turn, zone):
    face = looking(0, eyes=EyeState.UNKNOWN, tracking=Tracking.COARSE, bias=(turn, 0))
    assert classifier().classify(face).zone == zone


@given(st.sampled_from(Tracking), st.sampled_from(EyeState), st.sampled_from([np.nan, np.inf]))
def test_a_face_without_a_pose_is_unknown(tracking, eyes, number):
    face = Face(stamp=1, tracking=tracking, eyes=eyes, head_azimuth=number, head_elevation=0.0)
    zone, _ = classifier().step(face)
    assert (zone.zone, zone.reason) == (Zone.UNKNOWN, ZoneReason.NO_FACE)


def test_silence_is_reported_on_every_tick_and_frames_then_resume():
    stage = classifier()
    stage.step(looking(10))
    ticks = [stage.tick(nanoseconds(10 + n / 10)) for n in range(1, 7)]
    assert [len(zones) for zones in ticks] == [0, 0, 0, 1, 1, 1]
    assert (ticks[-1][0].zone, ticks[-1][0].reason) == (Zone.UNKNOWN, ZoneReason.NO_INPUT)
    assert stage.step(looking(10.5))[0].zone == Zone.FRONT


def test_a_late_face_is_dropped_and_a_jump_back_is_followed():
    stage = classifier()
    stage.step(looking(110))
    assert not stage.step(looking(109.96))
    assert stage.step(looking(100))[0].zone == Zone.FRONT
