"""What the text of a table's cell stands for: a name, a number or a time.

A cell that cannot be read raises ValueError, with words that follow "COLUMN is".
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from math import isfinite, nan
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.stamps import MAX_SECONDS, SECOND

TIME_UNITS = {"s": SECOND, "ms": 1_000_000, "us": 1000, "ns": 1}
# The keys of the usual ways to write yes and no.
FLAGS = dict.fromkeys(("1", "true", "yes", "on"), True)
FLAGS |= dict.fromkeys(("0", "false", "no", "off"), False)
_WHOLE = re.compile(r"\+?(\d+)(?:[.,]0*)?", re.ASCII)
_CLOCK = re.compile(r"(?:(\d{4}-\d\d-\d\d)[T ])?(\d{1,4}):([0-5]\d):([0-5]\d)(?:[.,](\d+))?Z?")
_EPOCH = date(1970, 1, 1)
_PLAIN = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # decimals, or thousands
# 1.000.250 is not among them: a German spreadsheet makes that of 1000.250.
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?:([ '\xa0\u202f\u2019])\d{3}(?:\1\d{3})*(?:[.,]\d+)?"
    r"|(?P<comma>,)\d{3}(?:,\d{3})*\.\d+|(\.)\d{3}(?:\.\d{3})*,\d+)"
)


def key_of(text: str) -> str:
    """Names and labels match whatever their case, their spacing and the form of their accents."""
    return "_".join(normalize("NFKC", text).lower().replace("-", " ").split())


def without_decimals(text: str) -> str:
    """A column of whole numbers with an empty cell is often saved as 1.0 and 0.0."""
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


class Numerals:
    """Reads one table's numbers, and learns its decimal mark to resolve cases such as 1,250."""

    def __init__(self, comma_is_usual: bool) -> None:
        self._comma_is_usual = comma_is_usual
        self._comma_was_seen = False

    def notice(self, cells: Iterable[str]) -> None:
        """Learn the decimal mark from cells that may be read later than their neighbours."""
        self._comma_was_seen = self._comma_was_seen or any(map(_shows_comma, cells))

    def number(self, text: str) -> float:
        return float(self._plain(text)) if text else nan

    def stamp(self, text: str, unit: str) -> int:
        """A number in `unit`, or hh:mm:ss.mmm, as nanoseconds with no rounding through a float."""
        if not text:
            raise ValueError("missing")
        if ":" in text:
            return _clock_stamp(text)
        plain = self._plain(text)
        if abs(float(plain)) * TIME_UNITS[unit] >= MAX_SECONDS * SECOND:
            name = "seconds" if unit == "s" else unit
            raise ValueError(f"{text[:40]}, too large for a time in {name}")
        return round(Decimal(plain) * TIME_UNITS[unit])

    def column(self, cells: Sequence[str]) -> NDArray[np.float64] | None:
        """Convert a whole column quickly, or return None if its cells need reading one by one."""
        joined = "".join(cells)
        if "," in joined:
            self.notice(cells)
            if self._comma_was_seen or self._comma_is_usual:
                cells = [cell.replace(",", ".") for cell in cells]
        if (self._comma_was_seen and "." in joined) or "_" in joined or not joined.isascii():
            return None
        try:
            values = np.array([float(cell) if cell else nan for cell in cells], np.float64)
        except ValueError:
            return None
        return None if np.isinf(values).any() else values

    def _plain(self, written: str) -> str:
        """Return the number without thousands separators, and with a decimal point."""
        if not self._comma_was_seen and _is_digits(written):
            return written
        text = written.replace("\N{MINUS SIGN}", "-")
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace("".join(grouped.groups("")), "")
            self._comma_is_usual &= not grouped["comma"]
        if not _PLAIN.fullmatch(text) or not isfinite(float(text.replace(",", "."))):
            raise ValueError(f"{written[:40]!r}, which is not a plain number")
        self._comma_was_seen = self._comma_was_seen or _shows_comma(text)
        if _EITHER_WAY.fullmatch(text):
            comma = self._comma_was_seen or ("," in text and self._comma_is_usual)
            if comma != ("," in text):
                raise ValueError(
                    f"{text}, which may be decimals or thousands; "
                    "use decimal points throughout, and no thousands separators"
                )
        return text.replace(",", ".")


def _is_digits(text: str) -> bool:
    """Whether a cell is a simple decimal. Nearly all are, so this is the fast path."""
    digits = text.removeprefix("-").replace(".", "", 1)
    return digits.isdigit() and digits.isascii() and len(digits) < 100


def _shows_comma(text: str) -> bool:
    return "," in text and bool(_PLAIN.fullmatch(text)) and not _EITHER_WAY.fullmatch(text)


def _clock_stamp(text: str) -> int:
    # Minutes and seconds alone are refused: a spreadsheet saves that, having dropped the hours.
    if not (clock := _CLOCK.fullmatch(text)):
        raise ValueError(f"{text[:40]!r}; write a time as a number, or as hh:mm:ss.mmm")
    day, hour, minute, second, fraction = clock.groups("")
    try:
        days = (date.fromisoformat(day) - _EPOCH).days if day else 0
    except ValueError:
        raise ValueError(f"{text[:40]!r}, and there is no such date") from None
    whole = ((days * 24 + int(hour)) * 60 + int(minute)) * 60 + int(second)
    if abs(whole) >= MAX_SECONDS:
        raise ValueError(f"{day}, too far from 1970 for a stamp")
    return whole * SECOND + int(fraction[:9].ljust(9, "0"))
