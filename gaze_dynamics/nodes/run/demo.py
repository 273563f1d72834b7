"""The demo: a real face clip, then a simulated drive, through the real nodes."""

from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from gaze_dynamics.core.mount import STRAIGHT_AHEAD
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.io.models.downloads import demo_clip
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.jobs.results.writer import Results
from gaze_dynamics.jobs.simulated_drive import CAMERA, TOPICS, simulated_records
from gaze_dynamics.nodes.dds.settings import THIS_PROCESS_ONLY
from gaze_dynamics.nodes.playback.pace import Pace
from gaze_dynamics.nodes.playback.player import Player
from gaze_dynamics.nodes.run.terminal import Output
from gaze_dynamics.nodes.runtime.session import one_process, ros_session
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.topics import Topic

_SIMULATED_SPEED = 8.0


def demo(out: Path | str | None = None, *, overwrite: bool = False) -> list[Path]:
    """Write the two reports under `out`, by default a new folder in `out/`; return their paths."""
    folder = Path(out) if out else _new_folder()
    real = Results(folder / "face_clip", title="The carphone clip", overwrite=overwrite)
    simulated = Results(
        folder / "simulated_drive", title="A simulated drive", simulated=True, overwrite=overwrite
    )

    print("1. A real face: the 'carphone' test clip, through every node.")
    with open_recording([demo_clip()], Config(), real.warn) as clip:
        _play(clip, clip.topics, clip.config, real, speed=1.0)
    seen = real.summary["cameras"][CAMERA]
    print(f"   The face was tracked in {seen['found_share']:.0%} of {seen['frames']} frames.")

    drive = simulated_drive()
    changes = " and ".join(f"{event.label} at {event.moment:.0f} s" for event in drive.events)
    print(f"\n2. SIMULATED: scripted head and gaze angles, with lane changes {changes},")
    print("   then a long look at the lap and a doze.")
    simulated.marks += [(nanoseconds(event.moment), event.label) for event in drive.events]
    config = Config(cameras={CAMERA: Camera(mount=STRAIGHT_AHEAD)})
    _play(simulated_records(drive), TOPICS, config, simulated, _SIMULATED_SPEED)

    print(f"\nReport of the real clip:       {real.report}")
    print(f"Report of the simulated drive: {simulated.report}")
    return [real.report, simulated.report]


def _play(
    records: Iterable[Fed], fed: Sequence[Topic], config: Config, results: Results, speed: float
) -> None:
    stages = build_stages(downstream(build_graph(config), fed), config)
    with ros_session(one_process("demo"), THIS_PROCESS_ONLY) as session, results:
        results.describe(config)
        player = Player(session, stages, config, fed, Output(results), over_dds=True)
        if not player.play(records, Pace(speed)):
            raise KeyboardInterrupt


def _new_folder() -> Path:
    folders = (Path("out", f"demo-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())
