"""The life of an executable, which `ros2 run` or a launch file starts."""

import os
import signal
import sys
from collections.abc import Callable, Mapping
from functools import partial

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.host import own_process
from gaze_dynamics.core.text import printable
from gaze_dynamics.io.interrupts import outliving_the_terminal, stop_signals
from gaze_dynamics.nodes import LAUNCHER_VARIABLE
from gaze_dynamics.nodes.runtime.session import Session, ros_session

_LOOK_FOR_LAUNCHER_S = 0.5


@outliving_the_terminal()
def run_process(name: str, variables: Mapping[str, str], work: Callable[[Session], None]) -> int:
    """Do `work` in a session with these environment variables, and give the exit status."""
    own_process()
    # Outside the session a signal is only noted. A second one is likely, and must not kill us while
    # we end: `ros2 launch` passes on a Ctrl-C that the terminal has already sent.
    early: list[int] = []
    for number in stop_signals():
        signal.signal(number, lambda number, _: early.append(number))
    try:
        with ros_session(sys.argv, variables) as session:
            if launcher := os.environ.get(LAUNCHER_VARIABLE):
                watch = partial(_stop_without, int(launcher), session)
                session.executor.call_every(_LOOK_FOR_LAUNCHER_S, watch)
            if not early:
                work(session)
    except InputError as error:
        print(printable(f"{name}: {error}"), file=sys.stderr)
        return 1
    finally:
        for number in stop_signals():
            signal.signal(number, signal.SIG_IGN)  # Python drops its handlers as it exits
    return 0


def _stop_without(launcher: int, session: Session) -> None:
    """`ros2 launch` leaves its nodes running when it is terminated or killed."""
    try:
        os.kill(launcher, 0)  # sends nothing
    except ProcessLookupError:
        session.stop()
