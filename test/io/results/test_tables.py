from math import inf, nan

import pytest

from gaze_dynamics.io.results.tables import number_cell, text_cell, time_cell


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @x", "' @x"),
        ("\tx", "'\tx"),
        ("a;=1+1", "a;'=1+1"),
        ('a\n"-1', "a\n'\"-1"),
        ("left-hand; a=b", "left-hand; a=b"),
    ],
)
def test_no_part_of_a_text_is_a_formula(text, cell):
    assert text_cell(text) == cell


def test_numbers_are_short_and_times_are_exact():
    assert list(map(number_cell, [0.0, -0.0, 1 / 3, nan, inf])) == ["0", "0", "0.333333", "", ""]
    assert [time_cell(stamp) for stamp in (0, -1, 10**18 + 10)] == [
        "0.0",
        "-0.000000001",
        "1000000000.00000001",
    ]
