from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.text import is_printable, printable, public_name


def test_control_codes_become_escapes_and_other_text_stays():
    assert printable("\x1b[2Jé 合\n\u202e\udcff") == r"\x1b[2Jé 合\n\u202e\udcff"


@given(st.text(st.characters()))
def test_any_text_becomes_one_line_of_utf_8(text):
    line = printable(text)
    assert is_printable(line) and line.encode().decode().splitlines() in ([], [line])


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("/dev/video0", "/dev/video0"),
        ("rtsp://camera.example:554/live", "rtsp://camera.example:554"),
        ("rtsp://admin:secret@camera.example/live", "rtsp://camera.example"),
        ("rtsp://admin:se@cret@camera.example", "rtsp://camera.example"),
        ("rtsp://admin:se/cret@camera.example/live", "rtsp://..."),
        ("rtsp://camera.example/user=admin&password=secret", "rtsp://camera.example"),
        ("http://camera.example?password=secret", "http://camera.example"),
    ],
)
def test_no_password_is_shown(source, shown):
    assert public_name(source) == shown


@pytest.mark.parametrize("form", [str, Path])
@pytest.mark.parametrize("password", ["secret", "se cret", "se@cret", "se/cret", "se'cret"])
def test_no_error_holds_a_password(form, password):
    text = str(InputError(f"{form(f'rtsp://u:{password}@127.0.0.1/x')}: no such file"))
    assert text in ("rtsp://127.0.0.1: no such file", "rtsp://...: no such file")


@pytest.mark.parametrize("text", ["C:/a/b.mp4: gone", "/take:/b@2.mp4", "'rtsp://[::1]:554': no"])
def test_other_text_stays(text):
    assert str(InputError(text)) == text
