import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.tables.reader import BLOCK_ROWS
from support.tracker_files import Read, write


@pytest.mark.parametrize("rows", [5, 150])
@pytest.mark.parametrize(
    "row",
    [
        "{t:.2f},{x:.0f},{y:.0f}",
        "{t:.2f},{x:.4f},{y:.4f}",
        "{t:.2f},{x:.4e},{y:.4e}",
        "{t:.2f},{x},{y}",
    ],
    ids=["whole pixels", "fixed decimals", "exponents", "any decimals"],
)
def test_no_cut_in_the_last_line_gives_a_wrong_sample(tmp_path, row, rows):
    lines = [row.format(t=10 + k / 50, x=400 + k / 7, y=812 + k / 7) for k in range(rows)]
    text = "\n".join(["t,x,y", *lines])
    whole = Read(write(tmp_path / "gaze.csv", text + "\n"))
    assert whole.seen.all() and not whole.warnings
    for cut in range(1, len(lines[-1])):
        try:
            read = Read(write(tmp_path / "gaze.csv", text[:-cut]))
        except InputError as error:
            assert f"line {rows + 1}: " in str(error)
            continue
        assert len(read.blocks) == 1
        np.testing.assert_equal(read.gaze[read.seen], whole.gaze[:-1])


def test_a_cut_opening_is_no_shut_eye(tmp_path):
    read = Read(write(tmp_path / "gaze.csv", "t,x,y,eye_opening\n0,1,2,0.95\n0.1,1,2,0"))
    np.testing.assert_equal(read.opening, [0.95, np.nan])
    assert read.warned("may be cut off: 1")


def test_a_cut_time_at_the_start_of_a_block_is_no_jump_of_the_clock(tmp_path):
    lines = "".join(f"1,2,{k / 50}\n" for k in range(BLOCK_ROWS))
    read = Read(write(tmp_path / "gaze.csv", f"x,y,t\n{lines}1,2,8.1"))
    assert len(read.stamps) == BLOCK_ROWS and read.seen.all()


def test_fixed_decimals_show_that_a_line_without_an_end_is_whole(tmp_path):
    lines = (f"{k / 50:.2f},1,{k / 7:.3f}" for k in range(80))
    read = Read(write(tmp_path / "gaze.csv", "\n".join(["t,x,y", *lines])))
    assert read.seen.all() and not read.warnings
