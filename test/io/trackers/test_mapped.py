import re
from pathlib import Path

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.tables.reader import BLOCK_ROWS
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.pipeline.config import load_config
from support.tracker_files import Read, write

MANUAL = Path(__file__).parents[3] / "docs" / "eyes.md"


def test_the_manuals_d_lab_example(tmp_path):
    settings = re.search(r"```yaml\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    columns = load_config(write(tmp_path / "dlab.yaml", settings)).gaze_columns
    gaze = "Dikablis Glasses 3_Field Data_Scene Cam_Original_Gaze_Gaze"
    rows = (
        f"rec_time\tUTC\t{gaze} X\t{gaze} Y\tspeed\n"
        "00:59:59.990\t1\t960\t540\t\n00:59:59.995\t2\t\t\t50\n01:00:00.007\t3\t0\t0\t\n"
    )
    read = Read(write(tmp_path / "CsvData.txt", rows), columns)
    assert read.stamps == [3_599_990_000_000, 3_600_007_000_000]
    assert read.has_gaze((-960, -540), None) and read.warned("events left out: 1")


def test_units_axes_and_flags(tmp_path):
    columns = Columns(
        time="Time (us)",
        time_unit="us",
        x="yaw",
        y="pitch",
        unit="rad",
        x_points="left",
        y_points="down",
        valid="ok",
        valid_values=0,
        blink="event",
        blink_values=["B"],
        confidence="quality",
        min_confidence=0.5,
    )
    rows = "10,1,1,0.0,F,1\n20,1,1,4,F,1\n30,1,1,0,b,1\n40,1,1,0,F,0.4\n"
    read = Read(write(tmp_path / "a.csv", "TIME (US),yaw,pitch,ok,event,quality\n" + rows), columns)
    assert read.stamps == [10_000, 20_000, 30_000, 40_000]
    assert read.has_gaze((np.degrees(1), -np.degrees(1)), None, None, None)
    np.testing.assert_equal(read.opening, [1, np.nan, 0, np.nan])


def test_at_a_fixed_rate_an_empty_row_keeps_its_time(tmp_path):
    read = Read(write(tmp_path / "a.csv", "x,y\n" + "1,2\n,\n" * BLOCK_ROWS), Columns(rate_hz=50))
    assert read.stamps == [index * SECOND // 50 for index in range(2 * BLOCK_ROWS)]
    assert read.seen.tolist() == [True, False] * BLOCK_ROWS


def test_dates_carry_the_clock_past_midnight(tmp_path):
    rows = "t,x,y\n1970-01-01T23:59:59.5,1,1\n1970-01-02 00:00:00,1,1\n"
    assert Read(write(tmp_path / "a.csv", rows)).stamps == [86_399_500_000_000, 86_400 * SECOND]


def test_a_mistyped_mapping_is_not_passed_over(tmp_path):
    with pytest.raises(InputError, match="no column named Gaze X"):
        Read(write(tmp_path / "a.csv", "t,x,y\n0,1,2\n"), Columns(x="Gaze X"))


def test_dirty_real_gaze_keeps_every_row_or_counts_it(shared_data):
    columns = Columns(time="t_ms", time_unit="ms", valid="tracker_event", valid_values=["F", "S"])
    read = Read(shared_data / "errand" / "gaze.csv.gz", columns)
    late = sum(int(warning.split()[-1]) for warning in read.warnings if "out of order" in warning)
    assert len(read.stamps) + late == 364_138 and read.warned("starts afresh: 59")
