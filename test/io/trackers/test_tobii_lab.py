import pytest

from support.tracker_files import Read, write


def read(folder, rows):
    return Read(write(folder / "export.tsv", rows.replace("|", "\t")))


def test_the_trackers_stamps_refine_milliseconds_in_each_recording(tmp_path):
    export = read(
        tmp_path,
        "Recording timestamp [ms]|Sensor|Eyetracker timestamp [μs]|Gaze point X [MCS norm]|"
        "Gaze point X [DACS px]|Gaze point Y [DACS px]|Eye movement type\n"
        "5000|||||\n5003|Eye Tracker|7000000|0,5|960|540|Fixation\n5004|Mouse||||\n"
        "5006|Eye Tracker|7003333||||EyesNotFound\n10|Eye Tracker|99000000||||Blink\n",
    )
    assert export.stamps == [5_003_000_000, 5_006_333_000, 10_000_000]
    assert export.has_gaze((-960, -540), None, None) and export.opening[2] == 0
    assert export.warned("events left out: 2")


@pytest.mark.parametrize("step", [20, 20_000])
def test_glasses_give_angles_and_the_step_tells_a_missing_unit(tmp_path, step):
    export = read(
        tmp_path,
        "Recording timestamp|Event|Gaze point X|Gaze point Y|"
        "Gaze point 3D X|Gaze point 3D Y|Gaze point 3D Z\n"
        f"0|RecordingStart|||||\n{step}||1|1|500,5|0|500,5\n{2 * step}||||||\n",
    )
    assert export.stamps == [20_000_000, 40_000_000] and export.has_gaze((45, 0), None)
