from gaze_dynamics import msg
from gaze_dynamics.core.records import DriverState
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.nodes.playback.leash import Leash
from gaze_dynamics.nodes.topics.types import MESSAGES


def test_playback_waits_only_while_the_monitor_lags_on_its_own_clock(ros, monkeypatch):
    leash, waits = Leash(ros.session, ros.node), []
    monitor = ros.publisher(msg.DriverState, "driver/state")

    def waits_after(played_s, reported_s):
        monitor.publish(MESSAGES.message(DriverState(stamp=reported_s * SECOND)))
        ros.settle()
        with monkeypatch.context() as patch:
            patch.setattr(ros.session, "spin_until", lambda *_: waits.append(1))
            leash.wait_before(played_s * SECOND)
            waits.clear()
            leash.wait_before(played_s * SECOND + TICK)
        return bool(waits)

    assert not waits_after(100, 100)
    assert waits_after(102, 101)
    assert not waits_after(103, 103)
    assert not waits_after(104, 50)
