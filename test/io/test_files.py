import gzip
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io import files as reading
from gaze_dynamics.io.files import read_lines, read_whole


@given(
    st.text("aé合\r\n\x0c"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.integers(1, 9)
)
def test_lines_do_not_depend_on_where_a_chunk_ends(tmp_path_factory, text, encoding, size):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes((text := f"abc{text}").encode(encoding))
    with patch.object(reading, "_CHUNK_BYTES", size):
        assert list(read_lines(path)) == StringIO(text, newline="").readlines()


def test_an_archive_of_one_endless_line_is_refused(tmp_path):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(b"x" * 2**20) * 1000)
    with pytest.raises(InputError, match=r"line 1: .*the line has no end"):
        list(read_lines(path))


def test_a_device_is_read_no_further_than_the_limit():
    with pytest.raises(InputError, match="larger than the 100 bytes allowed for a test"):
        read_whole(Path("/dev/zero"), 100, "a test")
