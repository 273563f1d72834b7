"""The demo: a real face clip, then a simulated drive, through the real nodes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from gaze_dynamics.core.mount import STRAIGHT_AHEAD
from gaze_dynamics.core.records import (
    ControlMode,
    Grip,
    TakeoverRequest,
    TurnSignal,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.dynamics.forecast.drives import Drive
from gaze_dynamics.dynamics.simulated import RATE_HZ, simulated_drive
from gaze_dynamics.io.models.downloads import demo_clip
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.jobs.results.writer import Results
from gaze_dynamics.nodes.dds.settings import THIS_PROCESS_ONLY
from gaze_dynamics.nodes.playback.clock import Pace
from gaze_dynamics.nodes.playback.player import Player
from gaze_dynamics.nodes.run.terminal import Output
from gaze_dynamics.nodes.runtime.session import one_process, ros_session
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.topics import TAKEOVER_REQUEST, Topic
from gaze_dynamics.zones.simulated import simulated_face

CAMERA = "cabin"
TOPICS = face_topic(CAMERA), VEHICLE_STATE, TAKEOVER_REQUEST
_LAPSES = ((Zone.LAP, 4.5), (Zone.FRONT, 10), (Zone.EYES_CLOSED, 3.5), (Zone.FRONT, 12))  # seconds
# While the car drives itself, the driver reads the center stack, is asked to take over, and does.
_BUSY = ((Zone.FRONT, 2), (Zone.CENTER_STACK, 5))
_COMING_BACK = ((Zone.FRONT, 1), (Zone.REARVIEW, 0.7), (Zone.FRONT, 7))
_REQUEST_S, _HANDS_ON_S, _MANUAL_S = 5.8, 9.5, 12.0  # from the start of `_BUSY`
_BUDGET_S = 20.0
_SPEED = 28.0
_FRAMES_PER_REPORT = 3

_SIMULATED_SPEED = 8.0


def simulated_records(drive: Drive) -> Iterator[Fed]:
    """Yield synthetic records: `drive`, a look at the lap, a doze, and then a takeover."""
    rng = np.random.default_rng(0)
    manual = [*map(Zone, drive.zones), *_frames(_LAPSES)]
    for frame, zone in enumerate((*manual, *_frames(_BUSY + _COMING_BACK))):
        stamp, automated_s = frame * SECOND // RATE_HZ, (frame - len(manual)) / RATE_HZ
        if frame % _FRAMES_PER_REPORT == 0:
            yield VEHICLE_STATE, _vehicle(drive, stamp, automated_s)
            if automated_s >= _REQUEST_S:
                active = automated_s < _MANUAL_S
                request = TakeoverRequest(stamp=stamp, active=active, time_budget=_BUDGET_S)
                yield TAKEOVER_REQUEST, request
        yield face_topic(CAMERA), simulated_face(zone, stamp, rng, CAMERA)


def _frames(looks: Iterable[tuple[Zone, float]]) -> Iterator[Zone]:
    return (zone for zone, length_s in looks for _ in range(round(length_s * RATE_HZ)))


def _vehicle(drive: Drive, stamp: int, automated_s: float) -> VehicleState:
    """`automated_s` is the time since automation began, and negative before that."""
    under_way = (event for event in drive.events if event.start <= seconds(stamp) <= event.end)
    return VehicleState(
        stamp=stamp,
        speed=_SPEED,
        turn_signal=next((TurnSignal[event.label.upper()] for event in under_way), TurnSignal.OFF),
        control_mode=ControlMode.AUTOMATED if 0 <= automated_s < _MANUAL_S else ControlMode.MANUAL,
        grip=Grip.HANDS_OFF if 0 <= automated_s < _HANDS_ON_S else Grip.HANDS_ON,
    )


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
    print("   then a long look at the lap, a doze, and a takeover by a distracted driver.")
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
