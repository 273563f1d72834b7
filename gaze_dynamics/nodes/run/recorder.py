"""What `--record` saves: the tables and report of `analyze`, and its bag."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gaze_dynamics.core.records import Record
from gaze_dynamics.core.text import printable
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.results.writer import BAG_FILE, ResultBag, Results, files_in, title_of
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.report.warnings import Warnings


@contextmanager
def recorder(
    folder: Path,
    config: Config,
    warn: Warnings,
    overwrite: bool,
    files: Sequence[Path] = (),
    recording: Recording | None = None,
) -> Iterator[Sink]:
    """Yield a sink that writes the results to `folder`. `files` are the inputs of `recording`."""
    if recording:
        recording.check_output(folder)
    results = Results(
        folder,
        title=title_of(files) if files else "Live drive",
        overwrite=overwrite,
        inputs=[*files, *(recording.bag_files if recording else ()), *files_in(config)],
        extra_files=[BAG_FILE],
        warnings=warn,
        config=config,
        recording=recording,
    )
    with results, ResultBag(results.folder, warn) as bag:

        def sink(topic: Topic, record: Record) -> None:
            results(topic, record)
            bag(topic, record)

        try:
            yield sink
        finally:
            results.describe(config, recording.sources if recording else ())
            results.facts["partial"] = bool(recording and recording.partial)
    print(printable(f"Report: {results.report}"))


def print_warnings(warnings: Warnings) -> None:
    for text in warnings.listed():
        print(printable(f"warning: {text}"), file=sys.stderr)
