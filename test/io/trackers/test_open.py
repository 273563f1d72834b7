import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import SECOND, Order, StampOrder
from gaze_dynamics.io.tables.reader import BLOCK_ROWS
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.io.trackers.open import is_gaze_file, read_gaze
from support.tracker_files import Read, write

LOG = "t,x_deg,y_deg\n0.5,1.234,-2\n0.52,,\n0.54,-0.125,4\n"
NEON = "timestamp [ns],gaze x [px],gaze y [px]\n1754690230077095946,1,2\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gaze.csv", LOG),
        ("gaze.csv.gz", LOG),
        ("gaze", LOG),
        ("gaze.csv", LOG.replace(",", ";").replace(".", ",").upper()),
        ("gaze.txt", LOG.replace(",", "\t").replace(".", ",").encode("utf-16")),
        ("gaze.csv", "Drive 1, Monday\n\n" + LOG.replace("\n", "\r\n,,\r\n")),
        ("gaze.csv", LOG.replace(",,", ",NaN,n/a").replace("-", "\N{MINUS SIGN}")),
        ("gaze.csv", LOG.replace(",,", ",3")),
    ],
)
def test_a_gaze_log_as_users_save_it(tmp_path, name, content):
    read = Read(write(tmp_path / name, content))
    assert (read.format, read.unit, read.warnings) == ("gaze log", "radian", [])
    assert read.stamps == [500_000_000, 520_000_000, 540_000_000]
    assert read.has_gaze((-1.234, -2), None, (0.125, 4))


def test_a_shut_eye_or_no_confidence_is_no_gaze(tmp_path):
    rows = "t,x,y,confidence,eye_opening\n0,5,6,.9,.8\n.1,0,0,0,\n.2,5,6,.9,0\n.3,5,6,,\n"
    read = Read(write(tmp_path / "gaze.csv", rows))
    assert read.unit == "unknown" and read.has_gaze((-5, 6), None, None, (-5, 6))
    np.testing.assert_equal(read.opening, [0.8, np.nan, 0, 1])
    np.testing.assert_equal(read.confidence, [0.9, 0, 0.9, np.nan])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("t,x_deg\n0,1\n", "no column named y_deg;"),
        ("t,y\n0,1\n", "no column named x;"),
        ("time,x,y\n0,1,2\n", "no column named t;.*eye_tracker.columns"),
        ("t,area\n0,front\n", "no column named zone for a zone log, or x_deg, y_deg for a gaze"),
        ("gaze_timestamp,confidence,norm_pos_x\n", "no column named norm_pos_y;.*Pupil Core gaze"),
        ("Recording timestamp [ms]\tSensor\n", "named Gaze point X, Gaze point Y;.*Tobii Pro Lab"),
        ("t,x,y\n", "no gaze samples"),
        (LOG + "0.6,left,1\n", "line 5: x_deg is 'left'"),
        (LOG + "0.6,inf,1\n", "line 5: x_deg is 'inf'"),
        (LOG + ",1,1\n", "line 5: t is missing"),
        ("t,x,y,confidence\n0,1,1,85\n", "line 2: confidence is 85; expected 0 to 1"),
        ("t\tx\ty\n1\t1,234\t5\n", "line 2: x is 1,234, which may be decimals or"),
        ("t,x,y\n" + "1.7E+09,1,1\n" * 30, "t hardly changes.*spreadsheet"),
        ("t,x,y\n" + "".join(f"{20 * i},1,1\n" for i in range(30)), "20 s apart.*time_unit"),
    ],
)
def test_a_fault_is_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"gaze.csv: .*{cause}"):
        Read(write(tmp_path / "gaze.csv", content))


def test_a_cut_archive_is_refused(tmp_path):
    path = write(tmp_path / "gaze.csv.gz", LOG)
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="cannot be unpacked"):
        Read(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("zones.csv", "t,zone,x,y\n0,front,1,2\n"),
        ("can.log", "(1.000000) can0 123#00\n"),
        ("can.csv", "timestamp,arbitration_id,extended\n"),
        ("drive.mp4", b"\0\0\0\x18ftypmp42"),
    ],
)
@pytest.mark.parametrize("columns", [None, Columns()])
def test_other_inputs_are_not_gaze(tmp_path, name, content, columns):
    assert not is_gaze_file(write(tmp_path / name, content), columns)


def test_nearly_a_zone_log_is_left_to_the_zone_log_reader(tmp_path):
    assert not is_gaze_file(write(tmp_path / "zones.csv", "time,zone\n0,front\n"), None)


def test_a_folder_stands_for_its_only_export(tmp_path):
    write(tmp_path / "stills" / "gaze.csv", LOG)
    assert not is_gaze_file(tmp_path / "stills", None)
    write(tmp_path / "download" / "monday" / "gaze.csv", NEON)
    assert Read(tmp_path / "download").stamps == [1754690230077095946]
    write(tmp_path / "download" / "tuesday" / "gaze.csv", NEON)
    with pytest.raises(InputError, match="holds 2 exports; give one"):
        Read(tmp_path / "download")


def test_what_is_dropped_is_counted(tmp_path):
    rows = "t,x,y\n" + "".join(f"{t},,\n" for t in (-5, -4.9, -4.9, -4.95, -4.8, -9, 1.7e9))
    read = Read(write(tmp_path / "gaze.csv", rows))
    assert [len(block.offsets) for block in read.blocks] == [3, 1, 1]
    assert read.warned("repeated or out of order: 2") and read.warned("starts afresh: 1")
    assert read.warned("none of its 5 samples has valid gaze")


def test_a_long_log_comes_in_blocks_with_exact_epoch_stamps(tmp_path):
    stamps = [1_700_000_000 * SECOND + 4_000_001 * index for index in range(2 * BLOCK_ROWS + 5)]
    rows = "".join(f"{stamp // SECOND}.{stamp % SECOND:09},1,2\n" for stamp in stamps)
    read = Read(write(tmp_path / "gaze.csv", "t,x,y\n" + rows))
    assert read.stamps == stamps and len(read.blocks) == 3


@given(st.lists(st.integers(-3000, 3000), min_size=1, max_size=10))
@settings(deadline=None)
def test_stamps_are_ordered_as_in_every_other_stream(tmp_path_factory, times):
    rows = "t,x,y\n" + "".join(f"{t / 1000},{t},0\n" for t in times)
    read, order = Read(write(tmp_path_factory.getbasetemp() / "order.csv", rows)), StampOrder()
    kept = [t for t in times if order.check(t * 1_000_000) is not Order.LATE]
    assert read.stamps == [t * 1_000_000 for t in kept] and (-read.gaze[:, 0]).tolist() == kept
    assert all((np.diff(block.offsets) > 0).all() for block in read.blocks)


@given(
    st.sampled_from(
        [
            "t,x,y,confidence\n",
            "gaze_timestamp,confidence,norm_pos_x,norm_pos_y,base_data\n",
            "pupil_timestamp,eye_id,confidence,norm_pos_x,norm_pos_y\n",
            "Recording timestamp,Gaze point X,Gaze point Y,Eyetracker timestamp\n",
            '{"ts":1,"s":0,"gp3":',
        ]
    ),
    st.text('01,,,,.:e-[]}"\n', max_size=60),
)
@settings(deadline=None, max_examples=300)
def test_any_text_gives_samples_or_a_one_line_message(tmp_path_factory, header, body):
    path = write(tmp_path_factory.getbasetemp() / "any.csv", header + body)
    try:
        blocks = list(read_gaze(path, None, lambda _: None))
    except InputError as error:
        assert "\n" not in str(error) and "any.csv" in str(error)
    else:
        assert blocks and all(len(block.offsets) == len(block.azimuth) > 0 for block in blocks)


@pytest.mark.parametrize(
    ("name", "parts", "valid"),
    [
        ("pupil_core/gaze_positions.csv", lambda entry: [entry], 1601),
        ("pupil_core_old_header/gaze_positions.csv", lambda entry: [entry], 191),
        ("pupil_core_pupil/pupil_positions.csv", lambda e: [e["streams"]["eye 0, 2d c++"]], 652),
        ("pupil_neon_surface/gaze.csv", lambda entry: entry["sections"], 3834),
        ("pupil_neon_realtime/eye_data.csv", lambda entry: [entry], 88),
        ("tobii_glasses2/livedata.json.gz", lambda entry: [entry["gp"]], 1331),
        ("tobii_pro_lab/data_export.tsv", lambda entry: [entry["eye_tracker"]], 2672),
    ],
)
def test_real_exports_give_their_samples(shared_data, name, parts, valid):
    folder = shared_data / "eyetrackers"
    expected = parts(json.loads((folder / "manifest.json").read_text())[name])
    read = Read(folder / name)
    times = (np.array(read.stamps) - read.stamps[0]) / SECOND
    found = np.split(times, np.flatnonzero(np.diff(times) > 3600) + 1)
    for part, recording in zip(expected, found, strict=True):
        assert len(recording) == part["samples"]
        assert np.ptp(recording) == pytest.approx(part["span_s"], abs=0.001)
        assert 1 / np.median(np.diff(recording)) == pytest.approx(part["median_rate_hz"], abs=0.1)
    assert read.seen.sum() == valid
