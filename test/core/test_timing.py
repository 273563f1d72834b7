from gaze_dynamics.core.records import VehicleState
from gaze_dynamics.core.timing import fresh


def test_a_record_is_fresh_within_the_timeout_on_either_side():
    record = VehicleState(stamp=100)
    assert [fresh(record, now, 10) for now in (89, 90, 110, 111)] == [None, record, record, None]
    assert fresh(None, 100, 10) is None
