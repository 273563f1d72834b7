import pytest

from gaze_dynamics.core.records import TimeSource
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.takeover import TakeoverModel, TakeoverTime, takeover_times

FITTED = max(TimeSource)


def times_with(**fitted):
    model = {name: TakeoverTime(*pair, FITTED) for name, pair in fitted.items()}
    return takeover_times(StateParameters(), TakeoverModel(model))


@pytest.mark.parametrize(
    ("attentive", "distracted"),
    [
        ((2, 4), (4.05, 15, TimeSource.LITERATURE)),
        ((6, 9), (6, 15, FITTED)),
        ((2, 20), (4.05, 20, FITTED)),
    ],
)
def test_no_condition_is_quicker_than_a_milder_one(attentive, distracted):
    times = times_with(attentive=attentive)
    assert (times["attentive"], times["distracted"]) == ((*attentive, FITTED), distracted)


def test_only_an_attentive_driver_gets_a_bound_under_ten_seconds():
    times = times_with(attentive=(2, 4), drowsy=(3, 5))
    assert (times["attentive"].bound_s, times["drowsy"].bound_s) == (4, 10)
