import numpy as np
import pytest

from gaze_dynamics.core.records import EyeEvent, Movement
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.eyes.task.statistics import NAMES, event_statistics


def named(*contents):
    """Events of a second each."""
    events = [
        EyeEvent(start=i * SECOND, stamp=(i + 1) * SECOND, **content)
        for i, content in enumerate(contents)
    ]
    return dict(zip(NAMES, event_statistics(events), strict=True))


def saccade(right):
    return {"event": Movement.SACCADE, "azimuth_change": -right, "elevation_change": 0.0}


def test_there_are_ninety():
    assert len(set(NAMES)) == 90


def test_two_lines_of_text_by_hand():
    line = [saccade(1), saccade(2), saccade(3), saccade(-10)]
    points = {"azimuth": np.array([0.0, 2]), "elevation": np.array([5.0, 9])}
    found = named(*line, {"event": Movement.FIXATION, **points}, {"event": Movement.BLINK}, *line)
    expected = {
        "saccade:x:positive:small:mean": 2,
        "saccade:x:positive:small:variance": 2 / 3,
        "saccade:x:positive:small:rate": 0.6,
        "saccade:x:positive:large:rate": 0,
        "saccade:x:negative:large:mean": 10,
        "saccade:x:positive:maximum": 3,
        "saccade:y:any:maximum": 0,
        "amplitude:mean": 4,
        "fixation_spread:mean": 3,
        "fixation_duration:mean": 1,
        "blink:rate": 0.1,
        "words:1:distinct": 2,  # r r r L r r r L
        "words:1:range": 4,
        "words:2:maximum": 4,
        "words:4:distinct": 4,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_statistics_of_nothing_are_zero():
    assert not any(named({"event": Movement.LOSS}, saccade(np.nan)).values())
