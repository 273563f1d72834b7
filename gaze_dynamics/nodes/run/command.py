"""`run`: every node in one process, on cameras, on other nodes' topics, or on a recording."""

from collections.abc import Sequence
from contextlib import ExitStack
from math import inf
from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.roles import Role
from gaze_dynamics.jobs.passes import warn_of_problems
from gaze_dynamics.jobs.recording.cameras import with_frame_rate
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.jobs.settings import run_settings, with_clips
from gaze_dynamics.nodes.acting.sound import SoundNode
from gaze_dynamics.nodes.dds.settings import picture_profile
from gaze_dynamics.nodes.playback.clock import Pace
from gaze_dynamics.nodes.playback.player import Player
from gaze_dynamics.nodes.run.live import sort_inputs, start_live
from gaze_dynamics.nodes.run.recorder import print_warnings, recorder, with_outside_inputs
from gaze_dynamics.nodes.run.terminal import Output
from gaze_dynamics.nodes.runtime.session import one_process, ros_session, warm_up
from gaze_dynamics.pipeline.config import Settings
from gaze_dynamics.pipeline.graph import build_graph, downstream, for_live_use, load_stages
from gaze_dynamics.report.warnings import Warnings


def run(
    inputs: Sequence[Path | str] | Path | str = (),
    *,
    config: Settings = None,
    drive_side: DriveSide | None = None,
    role: Role = "cabin",
    vehicle: Path | str | None = None,
    dbc: Path | str | None = None,
    frame_rate_hz: float | None = None,
    record: Path | str | None = None,
    clips_mb: float | None = None,
    overwrite: bool = False,
    speed: float = 1.0,
    duration_s: float | None = None,
    namespace: str = "",
    sound: bool = False,
) -> None:
    """Run the monitor and print what changes, until Ctrl-C, the recording's end or `duration_s`.

    `inputs` are either devices and streams, or files; without any, the cameras in the settings are
    used. Files play on simulated time at `speed` times real time, and slow down rather than drop
    anything. `record` is a folder in which to write the same results as `analyze` does. `role`,
    `vehicle`, `dbc` and `frame_rate_hz` mean the same as in `analyze`. `clips_mb` is the disk space
    for video clips of the alerts, among those results. `sound` sounds the alerts.
    """
    pace = Pace(speed)
    settings = with_clips(run_settings(config, drive_side, vehicle, dbc), clips_mb, record)
    given = [inputs] if isinstance(inputs, Path | str) else inputs
    settings, files = sort_inputs(settings, list(map(str, given)), role)
    limit_s = inf if duration_s is None else duration_s
    warn = Warnings()
    with ExitStack() as stack:
        stack.callback(print_warnings, warn)
        recording = None
        if files:
            recording = stack.enter_context(
                open_recording(files, settings, warn, role, paced=True, frame_rate_hz=frame_rate_hz)
            )
        if recording and recording.is_stills:
            raise InputError(f"{files[0]}: stills cannot be played; `analyze` reads them")
        if recording:
            settings = recording.config
        else:
            settings = for_live_use(with_frame_rate(settings, frame_rate_hz))
        graph = build_graph(settings)
        specs = downstream(graph, recording.topics) if recording else graph
        builders = load_stages(specs, settings)
        stages = {spec: build() for spec, build in builders.items()} if recording else {}
        session = stack.enter_context(ros_session(one_process(namespace), picture_profile()))
        output = Output()
        if recording:
            player = Player(session, stages, settings, recording.topics, output)
            player.keep_clear_of_others(warn)
            warm_up(session)
        else:
            nodes = start_live(session, builders, settings, output)
        if session.stopping:
            return
        if sound:
            session.on_close(SoundNode(session.create_node("sound")).stop)
        if record:  # opened last, so that a failed or interrupted start keeps earlier results
            output.results = stack.enter_context(
                recorder(Path(record), settings, warn, overwrite, files, recording)
            )
            if not recording:
                output.results = with_outside_inputs(output.results, nodes, specs, settings)
        if not recording:
            session.spin(limit_s)
            nodes.finish()
        elif not player.play(recording, pace, limit_s):
            warn("stopped before the end of the recording")
        warn_of_problems(stages.values(), warn)
