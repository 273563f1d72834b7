"""Synthetic scanpaths, timed in seconds and in minutes."""

from pathlib import Path

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.jobs.inputs.row_times import check_row_times

DRIVE = [("front", 6), ("left", 0.7), ("front", 9), ("center_stack", 5)] * 3
LONG_LOOKS = [*DRIVE, ("front", 5), ("lap", 50), ("front", 5)]
IN_SECONDS = {
    "a drive": LONG_LOOKS,
    "only front": [("front", 30)],
    "a moment": [("front", 0.3)],
    "one quick look": [("front", 0.4), ("left", 0.2), ("front", 0.4)],
    "cut looks": [("lap", 0.1), ("front", 1), ("lap", 0.1)],
    "blinks": [("front", 1), ("speedometer", 0.02), ("eyes_closed", 0.1)] * 5,
    "jitter at an edge": [("front", 3), *[("speedometer", 0.1), ("front", 0.1)] * 20],
}


def warnings_of(script, rate, unit_s=1):
    zones = [Zone[zone.upper()] for zone, time in script for _ in range(round(time * rate))]
    stamps, warnings = np.rint(np.arange(len(zones)) * 1e9 / rate / unit_s).astype(int), []
    check_row_times(Path("log"), stamps.tolist(), zones, warnings.append)
    return warnings


@pytest.mark.parametrize("rate", [10, 30, 60, 250, 600, 1000])
def test_a_log_in_seconds_is_never_refused(rate):
    warned = {name for name, script in IN_SECONDS.items() if warnings_of(script, rate)}
    assert "a drive" not in warned and (rate > 30 or not warned)
    flicker = [("front", 0.5), ("left", 1 / rate)] * 9
    assert len(warnings_of(flicker, rate)) <= 1


@pytest.mark.parametrize("rate", [20, 25, 30, 60])
def test_a_long_look_does_not_pass_minutes_off_as_seconds(rate):
    with pytest.raises(InputError, match="as if t were in minutes"):
        warnings_of(LONG_LOOKS, rate, 60)


@pytest.mark.parametrize("rate", [1, 2, 10])
@pytest.mark.parametrize(
    "script",
    [
        [("front", 30), ("lap", 20), ("front", 30)],
        [("front", 30), ("lap", 45), ("front", 30)],
        [("front", 40), ("eyes_closed", 8)] * 9,
    ],
)
def test_a_log_that_may_be_in_either_unit_gets_a_warning(rate, script):
    (warning,) = warnings_of(script, rate, 60)
    assert "if t is in minutes" in warning


@pytest.mark.parametrize("rate", [1, 2, 4, 10])
def test_a_slow_log_whose_gaze_never_rests_is_in_minutes(rate):
    with pytest.raises(InputError, match="as if t were in minutes"):
        warnings_of(LONG_LOOKS, rate, 60)
