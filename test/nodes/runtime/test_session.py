import signal
import subprocess
import sys

import pytest

from gaze_dynamics.nodes import LAUNCHER_VARIABLE

# The signal comes between the two steps of a start, or as the process ends.
CODE = """
import signal, sys
from gaze_dynamics.nodes.runtime import session as process

def signalled(*arguments, start=process.ros_session):
    signal.raise_signal(int(sys.argv[1]))
    return start(*arguments)

process.ros_session = signalled
status = process.run_process("test", {}, lambda session: session.spin())
signal.raise_signal(int(sys.argv[1]))
sys.exit(status)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_before_the_session_is_not_lost_and_a_second_does_no_harm(ros, number):
    process = ros.python(CODE, int(number))
    assert (process.wait(120), process.output()) == (0, "")


def test_a_node_ends_when_its_launch_is_killed(ros, monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as launcher:
        monkeypatch.setenv(LAUNCHER_VARIABLE, str(launcher.pid))
        node = ros.start("windower")
        ros.report("windower", meanwhile=ros.check_processes)
        launcher.kill()
    assert node.wait(120) == 0
