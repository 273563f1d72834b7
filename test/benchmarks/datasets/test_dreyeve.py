from itertools import groupby

import numpy as np
import pytest
from pytest import approx

from benchmarks.datasets.dreyeve import read_dreyeve
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from support.dreyeve import write_dreyeve

LOOKS = [
    ("fixation", "scene", 900, 100),
    ("saccade", None, None, 1),
    ("fixation", "left_mirror", 1, 5),
    ("blink", None, None, 2),
    ("fixation", "scene", 1500, 5),
    ("blink", None, None, 20),
    ("fixation", "out_of_frame", 1, 5),
    ("error", None, None, 10),
    ("fixation", "dashboard", None, 5),
]


@pytest.mark.parametrize(("side_windows", "outside"), [(False, "left_windshield"), (True, "left")])
def test_labels_become_our_zones_and_only_short_holes_are_bridged(tmp_path, side_windows, outside):
    write_dreyeve(tmp_path, [LOOKS], [("lane_change_left", 11, 12, 13)])
    (drive,) = read_dreyeve(tmp_path, side_windows)
    assert [(Zone(zone).label, len(list(run))) for zone, run in groupby(drive.zones)] == [
        ("front", 100),
        ("left", 6),
        ("eyes_closed", 2),
        ("right_windshield", 5),
        ("unknown", 20),
        (outside, 5),
        ("unknown", 10),
        ("center_stack", 5),
    ]
    assert drive.events == (("left", 11, 12, 13),)


def test_azimuth_is_from_the_road_only_and_steering_comes_a_second_late(tmp_path):
    write_dreyeve(tmp_path, [LOOKS])
    (drive,) = read_dreyeve(tmp_path)
    assert np.degrees(drive.azimuths[[0, 110]]) == approx([2.8, -25.3], abs=0.1)
    assert np.isnan(drive.azimuths[[103, 135]]).all()
    assert not drive.steering[:11].any()
    # The course rises 5 degrees a second, through north: a steady right turn at 20 m/s.
    assert np.median(drive.steering) == approx(-np.radians(5) * 40.5 / 20)
    assert drive.steering.max() == 0


def test_a_damaged_folder_names_the_file(tmp_path):
    with pytest.raises(InputError, match=r"drives\.csv: No such file"):
        next(read_dreyeve(tmp_path))
    write_dreyeve(tmp_path, [LOOKS])
    drive = tmp_path / "drives" / "01.csv.gz"
    drive.write_bytes(drive.read_bytes()[:100])
    with pytest.raises(InputError, match=r"01\.csv\.gz"):
        next(read_dreyeve(tmp_path))
