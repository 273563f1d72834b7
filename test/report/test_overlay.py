import numpy as np
import pytest

from gaze_dynamics.core.records import (
    DriverState,
    Face,
    Maneuver,
    Readiness,
    TakeoverReadiness,
    Zone,
)
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.report.overlay import Overlay
from gaze_dynamics.report.style import ZONE_COLOURS
from support.drivers import looking

BLACK = np.zeros((480, 640), np.uint8)


def face_looking(azimuth, elevation):
    iris = np.array((320.0, 240.0))
    box = np.array((220.0, 140, 200, 200))
    return looking(0, azimuth, elevation, box=box, left_iris=iris, right_iris=iris)


@pytest.mark.parametrize("left, up", [(1, 1), (-1, -1)])
def test_the_gaze_ray_points_where_the_person_looks(left, up):
    picture = Overlay().draw(BLACK, face_looking(40 * left, 30 * up))[:480].astype(int)
    y, x = np.nonzero(picture[..., 2] - picture[..., 0] > 120)  # the yellow of the ray
    assert left * (x.mean() - 320) > 20 and up * (240 - y.mean()) > 10
    assert not BLACK.any()


def test_the_strip_shows_the_recent_zones_in_order():
    overlay = Overlay()
    for index in range(200):
        overlay.add(logged_zone(index * TICK, Zone.LAP if index >= 150 else Zone.FRONT))
    strip = overlay.draw(BLACK, Face(stamp=0))[-18]
    colours = ["#" + bytes(strip[x][::-1]).hex() for x in (160, 480)]
    assert colours == [ZONE_COLOURS[Zone.FRONT], ZONE_COLOURS[Zone.LAP]]


def test_an_alert_frames_the_picture():
    overlay = Overlay()
    assert not overlay.draw(BLACK, Face(stamp=0))[2].any()
    overlay.add(DriverState(stamp=0, alert=3, reasons=("eyes_closed",)))
    blue, _, red = overlay.draw(BLACK, Face(stamp=0))[2, 320].tolist()
    assert red - blue > 100
    assert overlay.verdict(0)[0].startswith("ALERT 3")


def test_the_last_word_of_a_dead_monitor_is_not_shown_as_ready():
    overlay = Overlay()
    overlay.add(DriverState(stamp=0))
    overlay.add(TakeoverReadiness(stamp=0, readiness=Readiness.READY))
    assert [overlay.verdict(stamp)[0] for stamp in (TICK, SECOND)] == ["ready", "readiness unknown"]


@pytest.mark.parametrize("shape", [(1, 1), (2, 900, 3), (900, 2), (2160, 3840, 3)])
def test_any_frame_and_missing_values_can_be_drawn(shape):
    overlay, face = Overlay(), face_looking(0, 0)
    face.landmarks = np.array([(-5, 9, 0), (9, 9, 0), (np.nan, 1e6, 0)])
    overlay.add(Maneuver(stamp=0, labels=("keep", "left"), probabilities=np.full(2, np.nan)))
    picture = overlay.draw(np.zeros(shape, np.uint8), face)
    assert picture.ndim == 3 and 640 <= max(picture.shape) <= 2100
