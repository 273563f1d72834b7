import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.records import Zone
from gaze_dynamics.dynamics.forecast.features import Checks, Features, flatten
from support.scanpaths import scanpath, window

LOOKS = ((Zone.FRONT, 5), (Zone.LEFT, 1), (Zone.LEFT_SHOULDER, 0.5), (Zone.FRONT, 2))
POOLED = {
    "accumulation": 0.3,
    "duration": 1,
    "since_seen": 2,
    "frequency": 0.4,
    "recent_4s": np.exp(-2 / 4) - np.exp(-3.5 / 4),
}
FLAT = flatten(window(scanpath(*LOOKS, rate=10))[0][-1], Checks())


def test_each_quantity_pools_in_its_own_way():
    features = Features([f"{quantity}:left+left_shoulder" for quantity in POOLED])
    assert features(FLAT) == approx(list(POOLED.values()))
    assert (features(np.array([FLAT, FLAT])) == features(FLAT)).all()


def test_mirrored_features_read_the_other_side():
    features = Features(["duration:right_shoulder", "since_seen:left"], mirrored=True)
    assert features(FLAT) == approx([0.5, 30])


@pytest.mark.parametrize("name", ["speed", "duration:boot", "recent_9s:left", "duration:"])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(ValueError, match="does not know the feature"):
        Features([name])


def test_a_matrix_gives_each_row_its_own_answer_and_keeps_what_is_missing():
    features = Features([f"{quantity}:left+left_shoulder" for quantity in POOLED])
    rows = features(np.asfortranarray([FLAT, np.nan * FLAT]))
    assert rows[0].tolist() == features(FLAT).tolist()
    assert np.isnan(rows[1]).all()


def test_dynamics_of_another_size_are_refused():
    with pytest.raises(ValueError, match=f"hold {len(FLAT)} values"):
        Features(["duration:left"])(FLAT[:-1])
