"""What `--record` saves: the tables and report of `analyze`, its bag, and any clips."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from gaze_dynamics.core.text import printable
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.results.arrivals import OnMonitorClock, outside_topics
from gaze_dynamics.jobs.results.recorder import Recorder
from gaze_dynamics.nodes.stage.group import NodeGroup
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.router import Sink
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
    sink = Recorder(
        folder, config, warn, _print_warning, overwrite=overwrite, files=files, recording=recording
    )
    with sink.opened():
        yield sink
    print(printable(f"Report: {sink.results.report}"))


def with_outside_inputs(
    sink: Sink, nodes: NodeGroup, specs: Sequence[NodeSpec], config: Config
) -> Sink:
    """Let `sink` hear what live nodes take from outside. Send their outputs to the result."""
    topics = outside_topics(specs, config)
    stamped = OnMonitorClock(sink, topics)
    # Where several nodes take a topic, the last one counts, which is the one that gives the state.
    inputs = {topic: item for node in nodes.nodes for topic, item in node.inputs.items()}
    for topic in topics:
        inputs[topic].listeners.append(stamped)
    # A node of ours may publish such a topic too, and that record must not be heard twice.
    heard = set(topics)
    return lambda topic, record: None if topic in heard else stamped(topic, record)


def print_warnings(warnings: Warnings) -> None:
    for text in warnings.listed():
        _print_warning(text)


def _print_warning(text: str) -> None:
    with suppress(OSError):  # the log may be on the disk that is full
        print(printable(f"warning: {text}"), file=sys.stderr)
