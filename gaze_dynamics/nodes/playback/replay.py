"""The `replay` executable: a bag's player and recorder, for nodes in other processes."""

from contextlib import ExitStack
from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.nodes.dds.privacy import require_private_topics
from gaze_dynamics.nodes.dds.settings import image_profile
from gaze_dynamics.nodes.launch.replay_plan import open_bag
from gaze_dynamics.nodes.playback.bag_player import BagPlayer
from gaze_dynamics.nodes.playback.clock import Pace
from gaze_dynamics.nodes.run.recorder import print_warnings, recorder
from gaze_dynamics.nodes.runtime.parameters import check_undeclared, declare, overridden
from gaze_dynamics.nodes.runtime.session import Session, run_process
from gaze_dynamics.pipeline.config import load_config
from gaze_dynamics.pipeline.graph import build_graph, downstream
from gaze_dynamics.report.warnings import Warnings


class ReplayParameters(Parameters):
    bag: str | None = parameter(None, "The bag to play")
    config: str | None = parameter(None, "The settings file that the nodes have")
    record: str | None = parameter(None, "Folder for the tables, the report and the bag of outputs")
    overwrite: bool = parameter(False, "Replace earlier results there")
    speed: float = parameter(1.0, "Times real time, if the nodes keep up", low=0.01, high=1000)


def main() -> int:
    return run_process("replay", image_profile(), _replay)


def _replay(session: Session) -> None:
    node = session.create_node("replay")
    own = overridden(node, ReplayParameters())
    declare(node, own)
    check_undeclared(node)
    if not own.bag:
        raise InputError("no input: set the parameter bag")
    require_private_topics()
    warn = Warnings()
    with ExitStack() as stack:
        stack.callback(print_warnings, warn)
        recording = stack.enter_context(open_bag(Path(own.bag), load_config(own.config), warn))
        config = recording.config
        specs = downstream(build_graph(config), recording.topics)
        player = BagPlayer(session, node, recording, specs, warn)
        player.wait_for_nodes()
        if session.stopping:
            return
        if own.record:
            folder = Path(own.record).expanduser()  # no shell expands the ~ in record:=~/results
            player.sink = stack.enter_context(
                recorder(folder, config, warn, own.overwrite, [Path(own.bag)], recording)
            )
        if not player.play(Pace(own.speed)):
            warn("stopped before the end of the recording")
