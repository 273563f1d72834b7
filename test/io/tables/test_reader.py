from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.files import MAX_LINE_LENGTH
from gaze_dynamics.io.tables.reader import read_blocks, read_rows

CLEAN = "t,zone\n0.5,front\n1.25,center_stack\n"
OPTIONS = {"front": 1, "center_stack": 2}


def read(folder, content):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(row.stamp("t"), row.choice("zone", OPTIONS)) for row in read_rows(path, ("t", "zone"))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ",").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , ").upper().replace("_", " "),
        CLEAN.replace("\n", "\n\n,\n"),
        ('Fahrt über Köln, "Tag 1\n\n' + CLEAN).encode("cp1252"),
        'zone,note,t\nfront,"a, b\nc","0,5"\ncenter-stack,,125e-2,\n',
    ],
)
def test_tables_as_users_save_them(tmp_path, content):
    assert read(tmp_path, content) == [(500_000_000, 1), (1_250_000_000, 2)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column named t, zone"),
        ("time,zone\n0,front\n", "no column named t;"),
        ("t,zone,T\n", "line 1: two columns are named t"),
        ("title\n" + CLEAN + "\n2,boot\n", "line 6: zone is 'boot'; expected one of front,"),
        (CLEAN + "soon,front\n", "line 4: t is 'soon'"),
        (CLEAN + "inf,front\n", "line 4: t is 'inf'"),
        (CLEAN + ",front\n", "line 4: t is missing"),
        (CLEAN + "1700000000000,front\n", "line 4: .* too large for a time in seconds"),
        (CLEAN + "1,5,front\n", "line 4: 3 cells under 2 column names"),
        (CLEAN + '"1,500",front\n', "line 4: t is 1,500, which may be decimals or thousands"),
        (CLEAN + '2,"front\n3,front\n', "line 4: not valid CSV"),
        (CLEAN.encode("utf-16-le"), "line 1: not a text table"),
        pytest.param("x" * 2 * MAX_LINE_LENGTH, "line 1: not a text table", id="endless line"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"table.csv: {cause}"):
        read(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        next(read_rows(tmp_path / "absent", ("t",)))


@given(st.binary() | st.text('019.,;e-_"\n\r\t front').map(str.encode), st.booleans())
def test_any_bytes_give_rows_or_a_one_line_message(tmp_path_factory, body, header):
    try:
        rows = read(tmp_path_factory.getbasetemp(), b"t,zone\n" * header + body)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(isinstance(stamp, int) for stamp, _ in rows)


@pytest.mark.parametrize("rows", ["999;25,5\n1.000;25,5", "1.000;25,5"])
def test_any_columns_decimal_commas_cast_doubt_on_a_point(tmp_path, rows):
    (path := tmp_path / "de.csv").write_text(f"t;speed\n{rows}")
    with pytest.raises(InputError, match="decimals or thousands"):
        next(read_blocks(path, ["t"], ["speed"])).stamps("t")
    with pytest.raises(InputError, match="decimals or thousands"):
        [row.stamp("t") for row in read_rows(path, ["t"], ["speed"])]


@pytest.mark.parametrize(
    ("last", "cut"),
    [("-12.3", True), ("-1", True), ("-12.34", False), ("-12\n", False), ("", False)],
)
def test_a_table_that_is_cut_in_its_last_number_is_refused(tmp_path, last, cut):
    path = tmp_path / "log.csv"
    path.write_text("t,y\n" + "".join(f"{t},{t / 7:.2f}\n" for t in range(200)) + f"200,{last}")
    assert len(list(read_rows(path, ["t"]))) == 201
    with pytest.raises(InputError, match=r"line 202: .* cut in") if cut else nullcontext():
        assert len(list(read_rows(path, ["t", "y"]))) == 201
