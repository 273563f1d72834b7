"""Synthetic drivers who follow the prompts, and some who do not."""

from dataclasses import replace

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.mount import CABIN_FRAME, Mount
from gaze_dynamics.core.records import EyeState, Face, Zone
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_layout
from gaze_dynamics.vision.selector.view import View
from gaze_dynamics.zones.guided.car import CabinFitter, find_mounts, fit_car
from gaze_dynamics.zones.guided.stares import Stare
from support.cars import DASH, PLACES, Sitter

CONFIG = Config()
MIRRORED = {zone.mirrored: (-azimuth, up) for zone, (azimuth, up) in PLACES.items()}


def fit(stares, side="left", warn=print):
    fitter = CabinFitter(load_layout().regions(side), side, CONFIG.zone_classifier)
    return fit_car(stares, fitter, CONFIG.perspective_selector, warn)


def read(car, place, **manner):
    view = View(car.mounts["cabin"], CABIN_FRAME)
    view.take(Sitter().faces(place, **manner)[0], may_stand_in=False)
    return car.cabin.classifier(CONFIG.zone_classifier).classify(view.face).zone


@pytest.fixture(scope="module")
def car():
    return fit(Sitter().session())


def test_the_mount_and_every_zone_are_found(car):
    assert dict(car.mounts["cabin"]) == pytest.approx(dict(DASH["cabin"]), abs=1)
    assert {zone: read(car, place) for zone, place in PLACES.items()} == {z: z for z in PLACES}
    assert set(car.confusion) == set(PLACES)
    assert car.confused() == []


def test_zones_that_were_not_prompted_are_still_recognised(car):
    assert read(car, (0, -55)) == Zone.LAP
    assert read(car, (110, 0), head_share=(0.48, 0.45)) != Zone.FRONT
    assert read(car, (-115, 0)) == Zone.RIGHT_SHOULDER


@pytest.mark.parametrize("place", [(0, -18), (0, -30), (0, -45), (20, -60), (-30, -8), (42, -10)])
def test_a_glance_with_the_eyes_alone_is_never_the_road(car, place):
    assert read(car, place, head_share=(0, 0)) != Zone.FRONT


def test_right_hand_drive():
    car = fit(Sitter().session(MIRRORED), "right")
    assert read(car, (30, -8)) == Zone.CENTER_STACK
    assert read(car, (-42, -10)) == Zone.RIGHT
    assert read(car, (0, -55)) == Zone.LAP


def test_zones_are_told_apart_on_whole_looks_and_not_on_neighbouring_frames():
    """Each look is distinct, but the two zones swap places from one round to the next."""
    sitter, upper, lower = Sitter(), (-35, 6), (-35, -6)
    looks = [(Zone.FRONT, (0, 0))] * 2 + [(Zone.LEFT, (42, -10))]
    looks += [(Zone.REARVIEW, upper), (Zone.REARVIEW, lower)]
    looks += [(Zone.RIGHT_WINDSHIELD, lower), (Zone.RIGHT_WINDSHIELD, upper)]
    car = fit([sitter.stare(*look) for look in looks])
    assert (Zone.REARVIEW, Zone.RIGHT_WINDSHIELD) in [pair[:2] for pair in car.confused()]
    assert Zone.LEFT not in car.confusion


def test_a_camera_that_sees_only_a_turned_head_is_aligned_with_the_other():
    cameras = DASH | {
        "door": Mount(azimuth_deg=80, elevation_deg=0),
        "boot": Mount(azimuth_deg=180, elevation_deg=0),
    }
    mounts = find_mounts(Sitter(cameras).session(), CONFIG.perspective_selector)
    assert dict(mounts["door"]) == pytest.approx(dict(cameras["door"]), abs=1.5)
    assert "boot" not in mounts


def test_single_slips_are_left_out_and_reported():
    sitter, warnings = Sitter(), []
    stares = sitter.session({zone: PLACES[zone] for zone in (Zone.FRONT, Zone.LEFT, Zone.RIGHT)})
    stares[0] = sitter.stare(Zone.FRONT, (-30, -30))
    stares[1] = sitter.stare(Zone.LEFT, (0, 0))
    stares.append(Stare(Zone.REARVIEW, [Face(stamp=sitter.stamp)]))
    car = fit(stares, warn=warnings.append)
    assert dict(car.mounts["cabin"]) == pytest.approx(dict(DASH["cabin"]), abs=1)
    assert warnings == [
        "a look at `rearview` is left out: no face was seen",
        "1 of 3 looks at `front` went elsewhere, and are left out",
        "the look at `left` stayed at `front`, and is left out",
    ]


@pytest.mark.parametrize(
    ("places", "cause"),
    [
        (dict.fromkeys(PLACES, (0, 0)), "`left` stayed at `front`"),
        (PLACES | {Zone.FRONT: (0, -18)}, "`speedometer` stayed at `front`"),
        (PLACES | {Zone.FRONT: (0, -50)}, r"went \d+ degrees \w+ and \d+ up"),
        (MIRRORED, "the drive side"),
        ({Zone.FRONT: (0, 0)}, "another zone than `front`"),
    ],
    ids=["stares ahead", "reads the dash", "reads a laptop", "other side", "only front"],
)
def test_looks_that_go_elsewhere_are_refused(places, cause):
    with pytest.raises(InputError, match=cause):
        fit(Sitter().session(places))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"eyes": EyeState.UNKNOWN}, "sunglasses"),
        ({"frozen": True}, "frozen"),
        ({"head_azimuth": float("nan")}, "no face was seen"),
    ],
)
def test_a_session_without_eyes_is_refused(change, cause):
    stares = [Stare(s.zone, [replace(f, **change) for f in s.faces]) for s in Sitter().session()]
    with pytest.raises(InputError, match=cause):
        fit(stares)


def test_front_must_be_there_and_be_one_place():
    sitter = Sitter()
    left = sitter.stare(Zone.LEFT, (42, -10))
    with pytest.raises(InputError, match="at `front`, there is no look"):
        fit([left])
    with pytest.raises(InputError, match="different places"):
        fit([left, sitter.stare(Zone.FRONT, (0, 0)), sitter.stare(Zone.FRONT, (0, -25))])


def test_a_zone_that_would_pass_for_the_road_is_refused():
    """Fitted on the full turn, the model takes the longer, slight one for the road."""
    sitter = Sitter()
    looks = [(Zone.FRONT, (0, 0))] * 2 + [(Zone.LEFT, (9, 0), 30), (Zone.LEFT, (42, 0))]
    with pytest.raises(InputError, match="`left` would pass for the road"):
        fit([sitter.stare(*look) for look in looks])
