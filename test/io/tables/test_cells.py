from math import isnan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.io.tables.cells import Numerals, key_of


def numbers(cells, comma_is_usual=False):
    return list(map(Numerals(comma_is_usual).number, cells))


@pytest.mark.parametrize(
    "text",
    ["-1003.5", "-1003,5", "-1,003.5", "-1.003,5", "-1\xa0003,5", "-1'003.5", "\u22121.0035E3"],
)
def test_one_number_in_each_spelling(text):
    assert numbers([text]) == numbers([text], comma_is_usual=True) == [-1003.5]


def test_earlier_cells_or_the_separator_settle_three_digits_after_a_comma():
    assert numbers(["0,5", "1,250"])[1] == numbers(["1,250"], comma_is_usual=True)[0] == 1.25


@pytest.mark.parametrize("cells", [["1,250"], ["998,5", "1.012"]])
def test_decimals_that_may_be_thousands_are_refused(cells):
    with pytest.raises(ValueError, match="decimals or thousands"):
        numbers(cells)
    assert Numerals(False).column(cells) is None


def test_a_comma_that_has_parted_thousands_is_no_decimal_mark():
    with pytest.raises(ValueError, match="decimals or thousands"):
        numbers(["1,003.5", "1,004"], comma_is_usual=True)


@pytest.mark.parametrize("text", ["1.000.250", "1_000", "1e999", "inf", "(2)", "2 s", "1,2,3"])
def test_what_is_no_plain_number_is_refused(text):
    with pytest.raises(ValueError, match="not a plain number"):
        numbers([text])


def test_times_keep_every_nanosecond_and_need_their_hours():
    stamp = Numerals(False).stamp
    assert stamp("1700000000.123456789", "s") == 1_700_000_000_123_456_789
    assert stamp("1970-01-02 00:01:02,5", "s") == 86_462_500_000_000
    with pytest.raises(ValueError, match="hh:mm:ss"):
        stamp("01:02.5", "s")


def test_keys_ignore_case_spacing_and_the_form_of_accents():
    assert key_of(" Cafe\u0301\xa0- \uff2ceft") == key_of("café_left") == "café_left"


@given(st.lists(st.from_regex(r"-?[019]{0,4}[.,_ ]?[05]{0,3}(e1)?", fullmatch=True)), st.booleans())
def test_the_quick_way_reads_a_column_as_its_cells_are_read(cells, comma_is_usual):
    numerals = Numerals(comma_is_usual)
    if (column := numerals.column(cells)) is not None:
        for value, cell in zip(column, cells, strict=True):
            assert value == numerals.number(cell.strip()) or (isnan(value) and not cell)
