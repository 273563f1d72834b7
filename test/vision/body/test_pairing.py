import numpy as np
import pytest

from gaze_dynamics.core.records import Face, Frame
from gaze_dynamics.core.stamps import TICK
from gaze_dynamics.vision.body.pairing import Pairing


@pytest.mark.parametrize(
    ("arrivals", "expected"),
    [
        ("I1 F1 F2 I2", [(1, 1), (2, 2)]),
        ("I1 I2 I3 F1 F3", [(1, 1), (3, 3)]),
        ("F1 F2 F3 I1 I3", [(1, 1), (3, 3)]),
        ("F1 I2 F2", [(2, 1), (2, 2)]),
        ("F1 I9", []),
        ("I50 F51 I1 F1", [(1, 1)]),
    ],
)
def test_images_and_faces_meet_in_any_order_and_with_either_dropped(arrivals, expected):
    pairing, pairs = Pairing(), []
    for word in arrivals.split():
        stamp = int(word[1:]) * TICK
        is_face = word[0] == "F"
        record = Face(stamp=stamp) if is_face else Frame(stamp=stamp, pixels=np.zeros((1, 1)))
        if pair := pairing.add(record):
            pairs.append(tuple(each.stamp // TICK for each in pair))
    assert pairs == expected
