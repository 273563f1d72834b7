"""Amounts as shares, for summary.json."""

from collections.abc import Mapping
from typing import Any

from gaze_dynamics.core.records.base import Choice


def shares_of(amounts: Mapping[Any, int], choices: type[Choice]) -> dict[str, float]:
    total = sum(amounts.values())
    return {c.label: round(amounts.get(c, 0) / total, 4) for c in choices} if total else {}
