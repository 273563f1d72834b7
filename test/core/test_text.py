from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.text import is_printable, printable


def test_control_codes_become_escapes_and_other_text_stays():
    assert printable("\x1b[2Jé 合\n\u202e\udcff") == r"\x1b[2Jé 合\n\u202e\udcff"


@given(st.text(st.characters()))
def test_any_text_becomes_one_line_of_utf_8(text):
    line = printable(text)
    assert is_printable(line) and line.encode().decode().splitlines() in ([], [line])
