from math import nan

import pytest

from gaze_dynamics.core.records import DriverState, VehicleState
from gaze_dynamics.state.sounding import Signal, Sounding


class Cabin:
    """Its speaker is free twice a second."""

    def __init__(self):
        self.sounding, self.t = Sounding(0.0), 0.0

    def hear(self, alert, duration_s, speed=nan):
        """With `alert` None, the monitor is dead."""
        signals = []
        for _ in range(2 * duration_s):
            self.t += 0.5
            self.sounding.hear_vehicle(VehicleState(stamp=0, speed=speed), self.t)
            if alert is not None:
                self.sounding.hear_state(DriverState(stamp=0, alert=alert), self.t)
            signals.append(self.sounding.take(self.t))
        return [signal for signal in signals if signal]


def test_a_higher_alert_sounds_at_once_and_more_often_and_ends_with_the_alert():
    cabin = Cabin()
    assert cabin.hear(0, 100) == []
    assert cabin.hear(1, 1) + cabin.hear(1, 4) == [Signal.NOTICE] * 3
    assert cabin.hear(2, 5) == [Signal.WARNING] * 5
    assert cabin.hear(3, 5) == [Signal.EMERGENCY] * 10
    assert cabin.hear(0, 5) == []


def test_an_alert_outlasts_a_dead_monitor_and_then_the_fault_is_told():
    cabin = Cabin()
    cabin.hear(2, 2)
    assert set(cabin.hear(None, 10, speed=30.0)) == {Signal.WARNING}
    assert cabin.hear(None, 1000, speed=30.0)[-4:] == [Signal.WARNING, *[Signal.FAULT] * 3]


def test_a_monitor_that_never_starts_or_stops_without_an_alert_is_told_each_time():
    cabin = Cabin()
    assert cabin.hear(None, 25) == []
    for _ in range(2):
        assert cabin.hear(None, 100) == [Signal.FAULT] * 3
        assert cabin.hear(0, 1) == []


@pytest.mark.parametrize(("speed", "longest_s"), [(0.0, 30), (nan, 300)])
def test_an_alert_does_not_sound_for_ever_in_a_car_that_may_be_parked(speed, longest_s):
    cabin = Cabin()
    assert len(cabin.hear(2, 1000, speed)) == longest_s
    assert len(cabin.hear(3, 1000, speed)) == 2 * longest_s
    assert len(cabin.hear(3, 1000, speed=5.0)) == 2000


def test_an_impossible_level_is_an_emergency():
    assert set(Cabin().hear(255, 1)) == {Signal.EMERGENCY}
