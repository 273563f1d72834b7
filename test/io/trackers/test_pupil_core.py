import numpy as np
import pytest

from support.tracker_files import Read, write

GAZE = "gaze_timestamp,confidence,norm_pos_x,norm_pos_y,base_data,"
GAZE += "gaze_point_3d_x,gaze_point_3d_y,gaze_point_3d_z\n"
BOTH, LEFT, RIGHT = "-1.5-0 -1.6-1", "-1.6-1", "-1.5-0"


def gaze_file(folder, samples):
    """Samples are (eyes, confidence, x), 5 ms apart."""
    rows = "".join(f"{i / 200},{c},{x},0.5,{eyes},,,\n" for i, (eyes, c, x) in enumerate(samples))
    return write(folder / "gaze_positions.csv", GAZE + rows)


@pytest.mark.parametrize("header", [GAZE, GAZE.removeprefix("gaze_")])
def test_the_3d_point_gives_angles(tmp_path, header):
    points = "1,100,0,100", "1,0,100,100", "1,-100,0,-100", "0.59,100,0,100"
    rows = [f"{i / 100},{p.replace(',', f',0,0,{BOTH},', 1)}\n" for i, p in enumerate(points)]
    read = Read(write(tmp_path / "gaze_positions.csv", header + "".join(rows)))
    assert read.has_gaze((-45, 0), (0, -45), (-45, 0), None) and read.warned("under 0.6: 1")


def test_a_2d_calibration_has_one_scale_for_both_axes(tmp_path):
    read = Read(gaze_file(tmp_path, [(BOTH, 1, 0.9)]))
    assert read.unit == "unknown" and read.has_gaze((-1.6, 0.5))


@pytest.mark.parametrize(
    "between",
    [
        [(LEFT, 1, 0.6), (BOTH, 1, 0.5), (RIGHT, 1, 0.4), (BOTH, 1, 0.5)],
        [(LEFT, 1, 0.6), (RIGHT, 0.1, 0)],
        [(LEFT, 1, 0.6), (RIGHT, 1, 0.4)],
    ],
)
def test_one_eyed_samples_do_not_move_a_still_gaze(tmp_path, between):
    steady = [(BOTH, 1, 0.5)] * 5
    read = Read(gaze_file(tmp_path, steady + between * 50 + steady))
    assert len(read.stamps) == 10 + 50 * len(between) and read.seen.mean() > 0.45
    assert np.ptp(read.gaze[read.seen, 0]) < 1e-9


def test_the_remaining_eye_still_shows_a_saccade(tmp_path):
    read = Read(gaze_file(tmp_path, [(BOTH, 1, 0.5)] + [(LEFT, 1, 0.6)] * 30 + [(LEFT, 1, 0.69)]))
    assert read.gaze[-1, 0] - read.gaze[0, 0] == pytest.approx(-0.16)


def test_a_listed_blink_covers_only_samples_without_gaze(tmp_path):
    write(tmp_path / "blinks.csv", "id,start_timestamp,duration,end_timestamp\n1,0.005,1,0.01\n")
    gaze_file(tmp_path, [(BOTH, 0, 0), (BOTH, 0, 0), (BOTH, 1, 0.5), (BOTH, 0, 0)])
    np.testing.assert_equal(Read(tmp_path).opening, [np.nan, 0, 1, np.nan])


@pytest.mark.parametrize(("good_eye", "gaze"), [(0, (-0.25, -0.75)), (1, (0.25, 0.75))])
def test_pupils_come_from_the_better_eye_and_the_2d_detector(tmp_path, good_eye, gaze):
    rows = "pupil_timestamp,eye_id,confidence,norm_pos_x,norm_pos_y,method\n" + "".join(
        f"{t},{eye},1,0.1,0.1,pye3d\n{t},{eye},{int(eye == good_eye)},0.25,0.75,2d c++\n"
        for t in (-7.02, -7.01)
        for eye in (0, 1)
    )
    read = Read(write(tmp_path / "pupil_positions.csv", rows))
    assert read.has_gaze(gaze, gaze) and read.warned(f"eye {good_eye} 2d c++: 6")
