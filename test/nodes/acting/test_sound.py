import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus

from gaze_dynamics import msg
from gaze_dynamics.io.media.sound import tones
from gaze_dynamics.nodes.main import start_node
from gaze_dynamics.nodes.run.command import run
from gaze_dynamics.state.sounding import Signal
from support.recordings import write_zone_log
from support.speakers import Players


@pytest.fixture
def players(tmp_path, monkeypatch):
    return Players(tmp_path, monkeypatch)


def has_played(players, signal):
    return any(np.array_equal(sound, tones(signal)) for sound in players.played())


def test_the_node_tells_of_a_missing_device_and_sounds_once_it_is_there(ros, players):
    players.install("aplay", "echo 'no soundcards found' >&2; exit 1")
    ros.session.on_close(start_node(ros.session.create_node("sound"), "sound"))
    states = ros.publisher(msg.DriverState, "driver/state")
    report = ros.report(
        "sound",
        lambda status: "no soundcards found" in status.message,
        lambda: states.publish(msg.DriverState()),
    )
    assert report.level == DiagnosticStatus.ERROR

    players.install_working("aplay")
    for level in (1, 2, 3):
        ros.wait(
            lambda level=level: has_played(players, Signal(level)),
            lambda level=level: states.publish(msg.DriverState(alert=level)),
        )
    states.publish(msg.DriverState())
    ros.wait(lambda: has_played(players, Signal.FAULT))


def test_run_sounds_a_sleeper(ros, players, tmp_path):
    players.install_working("aplay")
    log = write_zone_log(tmp_path / "zones.csv", [("front", 1), ("eyes_closed", 30)])
    run(log, speed=30, namespace=ros.namespace, sound=True)
    assert has_played(players, Signal.EMERGENCY)
