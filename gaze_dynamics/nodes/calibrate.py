"""Live `calibrate`: runs the face nodes on the car's cameras and prompts the driver."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Face, Record
from gaze_dynamics.jobs.calibrate import cabin_only
from gaze_dynamics.jobs.calibrate.folder import SETTINGS_FILE, CarFolder
from gaze_dynamics.jobs.recording.cameras import with_frame_rate
from gaze_dynamics.jobs.settings import run_settings
from gaze_dynamics.nodes.dds.settings import picture_profile
from gaze_dynamics.nodes.run.live import sort_inputs, start_live
from gaze_dynamics.nodes.runtime.session import one_process, ros_session
from gaze_dynamics.pipeline.config import Settings
from gaze_dynamics.pipeline.graph import build_graph, load_stages
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.report.warnings import Warnings
from gaze_dynamics.zones.forest import Method
from gaze_dynamics.zones.guided.guide import Guide, Pace, prompted_zones

_BELL = "\a"
_STEP_S = 0.05
_BRIEFING = """\
Park, sit as you do when driving, and take off sunglasses.
At each bell, read the new line and look there as you would in traffic, until the next bell.
Waiting for a face..."""


def _print(text: str) -> None:
    print(text, flush=True)


def calibrate_live(
    inputs: Sequence[str] | str,
    out: Path | str,
    *,
    config: Settings = None,
    drive_side: DriveSide | None = None,
    frame_rate_hz: float | None = None,
    zones: Sequence[str] = (),
    pace: Pace | None = None,
    method: Method = "blend",
    overwrite: bool = False,
    namespace: str = "",
    say: Warn = _print,
) -> dict[str, Any]:
    """Prompt the driver to look at each zone, and write the car's calibration to `out`.

    `inputs` are devices or streams; without any, the cameras in the settings are used. `zones`
    replaces the default list of zones. `say` receives each prompt, which begins with a bell
    character. Returns the contents of the folder's summary.json.
    """
    given = [inputs] if isinstance(inputs, str) else list(inputs)
    settings = run_settings(config, drive_side)
    cameras, files = sort_inputs(cabin_only(settings), given, "cabin")
    if files:
        raise InputError(f"{files[0]}: a recording needs --labels, a table of start,end,zone")
    cameras = with_frame_rate(cameras, frame_rate_hz)
    asked = prompted_zones(zones, settings.drive_side)
    folder = CarFolder(Path(out), settings, (), method, overwrite)
    faces = load_stages((spec for spec in build_graph(cameras) if spec.kind == "face"), cameras)
    guide: Guide | None = None  # created once the nodes are running, as that starts its timeout
    with ros_session(one_process(namespace), picture_profile()) as session:

        def see(_: Topic, record: Record) -> None:
            if guide and isinstance(record, Face):
                guide.see(record, time.monotonic())

        start_live(session, faces, cameras, see)
        guide = Guide(asked, pace or Pace(), time.monotonic())
        say(_BRIEFING)
        while not guide.done:
            session.spin(_STEP_S)
            if session.stopping:
                raise InputError("stopped; nothing was written")
            if prompt := guide.advance(time.monotonic()):
                say(_BELL + prompt)
    warn = Warnings()
    if any("://" in source for source in given):
        warn(f"{SETTINGS_FILE} holds the stream's whole address, with any password in it")
    return folder.fill(guide.stares, settings.changed(cameras=cameras.cameras), warn)
