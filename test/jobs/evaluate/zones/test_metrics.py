import numpy as np
import pytest

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import TICK
from gaze_dynamics.jobs.evaluate.findings import Lacking
from gaze_dynamics.jobs.evaluate.zones.metrics import ZoneTrack, accumulation_errors
from gaze_dynamics.jobs.studies.nine_zones import NINE_ZONES, in_nine_zones

F, L, R, U = Zone.FRONT, Zone.LEFT, Zone.RIGHT, Zone.UNKNOWN


def track(truth, estimate):
    """Twenty seconds, in which each second is the same."""
    zones = (np.tile(np.array(second, np.uint8), 20) for second in (truth, estimate))
    return ZoneTrack("A", "drive", np.arange(200) * TICK, *zones)


def test_both_equations_worked_by_hand():
    found = accumulation_errors([track([F] * 6 + [L] * 4, [F] * 6 + [L] * 2 + [R, U])])
    assert found["windows"] == 16  # as in the paper: 82 clips of 20 s gave 1312
    assert {zone: each["mean"] for zone, each in found["ratio"].items()} == {
        "front": 1,
        "left": 0.5,
    }
    assert {zone: each["mean"] for zone, each in found["false_share"].items()} == {"right": 0.1}


def test_scattered_labels_give_a_sentence_and_no_figure():
    with pytest.raises(Lacking, match="frame by frame"):
        accumulation_errors([track([F] + [U] * 9, [F] * 10)])


def test_the_nine_zones_follow_the_drive_side():
    every = np.array(list(Zone), np.uint8)
    assert set(in_nine_zones(every)) == {*NINE_ZONES, U}
    assert set(in_nine_zones(every, mirrored=True)) == {zone.mirrored for zone in (*NINE_ZONES, U)}
