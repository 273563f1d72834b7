import numpy as np

from support.tracker_files import Read, write


def test_the_time_series_gives_angles_blinks_and_time_not_worn(tmp_path):
    rows = (
        "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,"
        "blink id,azimuth [deg],elevation [deg]\n"
        "a,b,1754690230077095946,900,500,1.0,1,,10,5\n"
        "a,b,1754690230082104946,900,500,1.0,,1,10,5\n"
        "a,b,1754690230087092946,900,500,0.0,,,10,5\n"
    )
    read = Read(write(tmp_path / "gaze.csv", rows))
    assert read.stamps[1] == 1754690230082104946 and read.has_gaze((-10, 5), None, None)
    np.testing.assert_equal(read.opening, [1, 0, np.nan])


def test_gaze_beside_a_surface_counts_unless_the_mapping_has_run_away(tmp_path):
    axis = "gaze position on surface {} [normalized]".format
    rows = f"timestamp [ns],gaze detected on surface,{axis('x')},{axis('y')}\n"
    rows += "1,false,1.5,0.25\n2,false,,\n3,false,90,-40\n"
    read = Read(write(tmp_path / "gaze.csv", rows))
    assert read.has_gaze((-1.5, -0.25), None, None) and read.warned("count as gaze: 1")


def test_a_log_of_the_real_time_api(tmp_path):
    rows = "x,y,worn,timestamp_unix_seconds\n800,600,True,1735390957.5\n1,1,False,1735390957.6\n"
    read = Read(write(tmp_path / "log.csv", rows))
    assert read.format == "Pupil Neon real-time log" and read.has_gaze((-800, -600), None)
