"""`calibrate`, from a recording and a table of labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Face, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.io.annotations.clock import Extent
from gaze_dynamics.io.tables.zone_labels import ZoneLabels
from gaze_dynamics.jobs.calibrate.folder import CarFolder
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.jobs.settings import run_settings
from gaze_dynamics.pipeline.config import Config, Settings
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.report.warnings import Warnings
from gaze_dynamics.zones.forest import Method
from gaze_dynamics.zones.guided.guide import TARGETS
from gaze_dynamics.zones.guided.stares import Stare

MAX_FACES = 100_000  # a limit on labelled faces, which are held in memory
MAX_LOOKS = 500


def calibrate(
    inputs: Sequence[Path | str] | Path | str,
    labels: Path | str,
    out: Path | str,
    *,
    config: Settings = None,
    drive_side: DriveSide | None = None,
    frame_rate_hz: float | None = None,
    method: Method = "blend",
    overwrite: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Calibrate a car into the folder `out`, and return the contents of its summary.json.

    `inputs` are the videos or the bag of one recording, and `labels` is its `start,end,zone` table.
    If the labelled looks would give an unsafe calibration, this raises `InputError` and writes
    nothing.
    """
    paths = [Path(inputs)] if isinstance(inputs, Path | str) else list(map(Path, inputs))
    if not paths:
        raise InputError(f"{labels}: give the videos or the bag that it labels")
    settings = run_settings(config, drive_side)
    folder = CarFolder(Path(out), settings, [*paths, Path(labels)], method, overwrite)
    zones, warn = ZoneLabels(Path(labels)), Warnings()
    with open_recording(
        paths, cabin_only(settings), warn, frame_rate_hz=frame_rate_hz
    ) as recording:
        if recording.is_stills or not recording.cameras:
            raise InputError(f"{paths[0]}: calibrating needs a video or a bag of the driver's face")
        zones.place(_extent(recording), warn)
        looks = LabelledLooks(zones)
        records = tqdm(recording, disable=None if progress else True, leave=False, unit="")
        run_once(records, face_stages(recording.config), looks)
    return folder.fill(looks.stares(), settings.changed(cameras=recording.config.cameras), warn)


def _extent(recording: Recording) -> Extent:
    start = min(recording.starts.values())
    return Extent(start, start + nanoseconds(max(s.duration_s or 0 for s in recording.sources)))


def cabin_only(config: Config) -> Config:
    others = "road_camera", "eye_camera", "eye_tracker", "can", "lidar", "autoware"
    return config.changed(**dict.fromkeys(others))


def face_stages(config: Config) -> dict[NodeSpec, Stage]:
    return build_stages((spec for spec in build_graph(config) if spec.kind == "face"), config)


class LabelledLooks:
    """A sink that groups labelled faces into looks. Labels of one zone within 1 s are merged."""

    def __init__(self, labels: ZoneLabels) -> None:
        self._labels = labels
        self._stares: list[Stare] = []
        self._faces = 0
        self._span: tuple[int, int] | None = None

    def __call__(self, topic: Topic, record: Record) -> None:
        if topic.record is not Face:
            return
        self._span = self._span[0] if self._span else record.stamp, record.stamp
        if (zone := self._labels.at(record.stamp)) not in TARGETS:
            return
        last = self._stares[-1] if self._stares else None
        if not last or last.zone != zone or abs(record.stamp - last.faces[-1].stamp) > SECOND:
            self._stares.append(Stare(zone))
        self._stares[-1].add(cast(Face, record))
        self._faces += 1
        if self._faces > MAX_FACES or len(self._stares) > MAX_LOOKS:
            raise InputError(
                f"{self._labels.path}: labels over {MAX_FACES:,} frames or {MAX_LOOKS} looks; "
                "a minute is enough here, and `train zones` takes more"
            )

    def stares(self) -> list[Stare]:
        if not self._stares:
            start, end = map(seconds, self._span or (0, 0))
            raise InputError(
                f"{self._labels.path}: no label of a zone covers a frame; "
                f"the recording runs from {start:.1f} to {end:.1f} s"
            )
        return self._stares
