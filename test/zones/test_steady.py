from itertools import pairwise

import pandas as pd
import pytest

from gaze_dynamics.core.records import EyeState, Face, GazeBasis, Zone, ZoneReason
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_zone_map
from gaze_dynamics.zones.stage import ZoneClassifier, ZoneParameters
from support.drivers import looking
from support.noisy_looks import noisy_faces, zone_runs

ZONE_MAP = load_zone_map(Config())
FRONT, SPEEDOMETER, REARVIEW, RIGHT_WINDSHIELD = (0, 0), (0, -22), (-34, 11), (-34, -4)
CHECKS = {
    Zone.LEFT: (48, -8),
    Zone.RIGHT: (-68, -5),
    Zone.REARVIEW: REARVIEW,
    Zone.SPEEDOMETER: SPEEDOMETER,
}
SEEDS = range(5)
at_any_rate = pytest.mark.parametrize("rate", [10, 12, 25, 30, 60])


def classifier(**parameters):
    return ZoneClassifier(ZONE_MAP, ZoneParameters(adapt=False, **parameters), mounted=True)


def unfiltered(faces):
    return zone_runs(classifier(switch_delay_s=0), faces)


def zones_of(runs):
    return [zone for zone, _ in runs]


def arrival(runs, zone, after=0.0):
    return next(t for each, t in runs if each == zone and t > after)


@at_any_rate
@pytest.mark.parametrize("zone", CHECKS, ids=lambda zone: zone.label)
def test_a_short_check_comes_within_150_ms_and_keeps_its_length(rate, zone):
    for seed in SEEDS:
        faces = noisy_faces([(FRONT, 0.5), (CHECKS[zone], 0.3), (FRONT, 0.4)], rate, seed)
        raw, steady = unfiltered(faces), zone_runs(classifier(), faces)
        assert zones_of(steady) == [Zone.FRONT, zone, Zone.FRONT]
        (_, start), (_, end) = steady[1:]
        assert start - arrival(raw, zone) <= 0.15
        assert end - arrival(raw, Zone.FRONT, after=0.7) <= 0.15
        assert end - start == pytest.approx(0.3, abs=1 / rate + 0.02)


@at_any_rate
@pytest.mark.parametrize("border", [(-34, -1), (0, -12)])
def test_a_steady_look_at_a_border_does_not_flicker(rate, border):
    streams = [noisy_faces([(border, 3)], rate, seed) for seed in SEEDS]
    assert sum(len(unfiltered(faces)) for faces in streams) > 5 * len(streams)
    assert sum(len(zone_runs(classifier(), faces)) for faces in streams) <= len(streams) + 2


@at_any_rate
@pytest.mark.parametrize("shut_s", [0.1, 0.35])
def test_a_blink_is_no_look_at_the_speedometer(rate, shut_s):
    streams = [noisy_faces([(FRONT, 1.5)], rate, seed, [(0.5, 0.5 + shut_s)]) for seed in SEEDS]
    assert any(Zone.SPEEDOMETER in zones_of(unfiltered(faces)) for faces in streams)
    for faces in streams:
        steady = zone_runs(classifier(), faces)
        assert zones_of(steady) == [Zone.FRONT, Zone.EYES_CLOSED, Zone.FRONT]
        assert steady[1][1] == arrival(unfiltered(faces), Zone.EYES_CLOSED)


@at_any_rate
@pytest.mark.parametrize("zone", CHECKS, ids=lambda zone: zone.label)
def test_a_look_that_moves_during_a_blink_is_not_held_back(rate, zone):
    faces = noisy_faces([(FRONT, 0.55), (CHECKS[zone], 1)], rate, 0, [(0.5, 0.6)])
    steady = zone_runs(classifier(), faces)
    reopened = next(after for before, after in pairwise(steady) if before[0] == Zone.EYES_CLOSED)
    assert reopened[0] not in (Zone.FRONT, Zone.EYES_CLOSED) or steady[3][1] - reopened[1] <= 0.15
    assert steady[-1][0] == zone


@at_any_rate
def test_a_move_too_small_to_stand_out_wins_by_lasting(rate):
    looks = [looking(n / rate, -34, 3 if n < rate else -5) for n in range(3 * rate)]
    steady = zone_runs(classifier(), looks)
    assert zones_of(steady) == [Zone.REARVIEW, Zone.RIGHT_WINDSHIELD]
    assert 1.5 < steady[1][1] < 2.3


@pytest.mark.parametrize("elevation", range(-13, -7))
def test_a_look_back_to_the_edge_of_the_road_is_held_for_a_second_at_most(elevation):
    looks = [looking(n / 30, 0, -16 if n < 30 else elevation) for n in range(90)]
    raw, steady = unfiltered(looks), zone_runs(classifier(), looks)
    assert zones_of(steady) == zones_of(raw)
    assert steady[-1][1] - raw[-1][1] < 1.1


def test_a_look_that_began_under_rising_lids_is_not_held():
    faces = [looking(n / 30, eyes=EyeState.CLOSED) for n in range(60)]
    faces += [looking(2 + n / 30, 0, min(-17 + n, -8)) for n in range(30)]
    assert zone_runs(classifier(), faces) == unfiltered(faces)


def watching_the_road(**face):
    stage = classifier()
    for n in range(30):
        stage.step(looking(n / 30, **face))
    return stage


def test_a_lost_face_is_unknown_at_once_and_ends_the_look():
    stage = watching_the_road()
    assert stage.step(Face(stamp=nanoseconds(1)))[0].zone == Zone.UNKNOWN
    assert stage.step(looking(1.03, *SPEEDOMETER))[0].zone == Zone.SPEEDOMETER


def test_a_head_that_turns_until_its_eyes_are_hidden_leaves_the_road_at_once():
    zone, _ = watching_the_road().step(looking(1, 45, 0, eyes=EyeState.UNKNOWN))
    assert zone.zone == Zone.LEFT


def test_hidden_eyes_lose_their_basis_at_once():
    zone, _ = watching_the_road().step(looking(1, eyes=EyeState.UNKNOWN))
    assert (zone.zone, zone.basis) == (Zone.FRONT, GazeBasis.HEAD)


def test_a_front_from_the_head_alone_is_never_passed_off_as_seen():
    zone, _ = watching_the_road(eyes=EyeState.UNKNOWN).step(looking(1, *SPEEDOMETER))
    assert (zone.zone, zone.basis) == (Zone.SPEEDOMETER, GazeBasis.EYES)


def test_the_road_is_not_remembered_through_fluttering_lids():
    stage, states = watching_the_road(), (EyeState.CLOSED, EyeState.OPEN)
    faces = [looking(1 + n / 30, eyes=states[n % 2], eye_opening=0.5) for n in range(90)]
    for face in faces:
        face.gaze_elevation -= 0.45
    assert max(t for zone, t in zone_runs(stage, faces) if zone == Zone.FRONT) < 2


def test_classify_has_no_memory():
    assert watching_the_road().classify(looking(1, *REARVIEW)).zone == Zone.REARVIEW


@pytest.mark.parametrize("elevation", [0, -15, -60])
def test_lowered_eyes_leave_the_road_at_once(elevation):
    lowered = looking(1, 0, elevation, eyes=EyeState.UNKNOWN, eyes_lowered=True)
    zone, _ = watching_the_road().step(lowered)
    assert (zone.reason, zone.basis) == (ZoneReason.EYES_LOWERED, GazeBasis.HEAD)
    assert zone.zone not in ROAD_ZONES and not zone.probabilities[list(ROAD_ZONES)].any()
    assert zone.probabilities.sum() == pytest.approx(1)


def test_lowered_eyes_need_no_front():
    lowered = looking(0, eyes=EyeState.UNKNOWN, eyes_lowered=True)
    zone, _ = ZoneClassifier(ZONE_MAP, ZoneParameters()).step(lowered)
    assert (zone.zone, zone.reason) == (Zone.OTHER, ZoneReason.EYES_LOWERED)


def test_a_real_drivers_steady_look_is_at_most_two_glances(shared_data, tmp_path):
    analyze(shared_data / "night_drives/P1042791_720.mp4", tmp_path / "out", progress=False)
    glances = pd.read_csv(tmp_path / "out/glances.csv").query("end > 23.4 and start < 26.2")
    assert 1 <= len(glances) <= 2
