"""`analyze`: runs a recording through the whole graph, and writes a folder of results."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, cast

from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.roles import Role
from gaze_dynamics.jobs.passes import run_twice, warn_of_problems
from gaze_dynamics.jobs.recording.merge import Recording, read_ahead
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.jobs.results.videos import AnnotatedVideos, video_file
from gaze_dynamics.jobs.results.writer import (
    BAG_FILE,
    CALIBRATION_FILE,
    ResultBag,
    Results,
    files_in,
    title_of,
)
from gaze_dynamics.jobs.settings import run_settings
from gaze_dynamics.jobs.studies.provenance import made_from
from gaze_dynamics.pipeline.config import Config, Settings
from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
from gaze_dynamics.pipeline.offline import run_once, run_stills
from gaze_dynamics.pipeline.rig import front_is_given
from gaze_dynamics.pipeline.router import Fed, Sink
from gaze_dynamics.pipeline.topics import image_topic
from gaze_dynamics.report.warnings import Warnings


def analyze(
    inputs: Sequence[Path | str] | Path | str,
    out: Path | str,
    *,
    config: Settings = None,
    drive_side: DriveSide | None = None,
    role: Role = "cabin",
    vehicle: Path | str | None = None,
    dbc: Path | str | None = None,
    frame_rate_hz: float | None = None,
    video: bool = False,
    overwrite: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Analyze one recording into the folder `out`, and return the contents of its summary.json.

    `config` is a settings file, or the settings themselves. `role` says whether the pictures show
    the cabin, the road or an eye. `vehicle` and `dbc` are needed to decode a CAN log, and
    `frame_rate_hz` gives the rate of raw streams, which have no timestamps. The progress bar
    appears only on a terminal.

    Raises `InputError` for any problem that the user can fix.
    """
    paths = [Path(inputs)] if isinstance(inputs, Path | str) else list(map(Path, inputs))
    settings = run_settings(config, drive_side, vehicle, dbc)
    _check_calibration(settings)
    settings_file = [Path(config)] if isinstance(config, Path | str) else []
    warnings = Warnings()
    with ExitStack() as stack:
        recording = stack.enter_context(
            open_recording(paths, settings, warnings, role, frame_rate_hz=frame_rate_hz)
        )
        origin = made_from(paths, settings, role)
        settings = recording.config
        filmed = [] if recording.is_stills else recording.cameras
        estimating = bool(filmed) and not front_is_given(settings)
        videos = [video_file(camera) for camera in filmed if video]
        if video and not filmed:
            warnings("no annotated video: it needs a cabin video or a bag of cabin images")
        recording.check_output(Path(out))
        results = Results(
            out,
            title=title_of(paths),
            overwrite=overwrite,
            stills=recording.is_stills,
            inputs=[*paths, *recording.bag_files, *files_in(settings), *settings_file],
            extra_files=[*videos, BAG_FILE] + [CALIBRATION_FILE] * estimating,
            warnings=warnings,
            config=settings,
            recording=recording,
        )
        results.facts["made_from"] = origin
        # Build every stage now, so that a bad model or layout fails before anything is written.
        stages = build_stages(downstream(build_graph(settings), recording.topics), settings)
        for note in (note for spec in stages for note in spec.declaration.notes(settings)):
            warnings(note)
        stack.enter_context(results)
        stack.callback(results.describe, settings, recording.sources)
        stack.callback(lambda: results.facts.update(partial=recording.partial))
        bag = stack.enter_context(ResultBag(results.folder, warnings))
        viewers: list[Sink] = []
        if videos:
            reopened = stack.enter_context(open_recording(paths, settings))
            again = stack.enter_context(closing(read_ahead(reopened)))
            cabin = {image_topic(settings, camera) for camera in filmed}
            frames = (cast(Frame, record) for topic, record in again if topic in cabin)
            viewers.append(stack.enter_context(AnnotatedVideos(results.folder, frames)))
        bar = partial(tqdm, disable=None if progress else True, leave=False, unit="")
        records = stack.enter_context(closing(_with_progress(recording, bar)))
        if recording.has_pictures:
            records = stack.enter_context(closing(read_ahead(records)))
        if recording.is_stills:
            if role == "cabin" and not front_is_given(settings):
                warnings("no zones: stills need a camera mount or a calibration to know Front")
            run_stills(records, stages, settings, results, warnings)
        elif estimating:
            run_twice(records, stages, settings, results, bag, viewers, bar)
        else:
            run_once(records, stages, results, bag, *viewers)
        warn_of_problems(stages.values(), warnings)
    return results.summary


def _check_calibration(settings: Config) -> None:
    if settings.calibration and not settings.calibration.is_file():
        raise InputError(
            f"{settings.calibration}: no such calibration; "
            "without that setting, Front is estimated from the recording"
        )


def _with_progress(recording: Recording, bar: Callable[..., Any]) -> Generator[Fed, None, None]:
    sources = recording.sources
    with bar(total=sum(source.expected or 0 for source in sources) or None, desc="reading") as done:
        for fed in recording:
            yield fed
            if not done.disable:
                done.update(sum(source.handled for source in sources) - done.n)
