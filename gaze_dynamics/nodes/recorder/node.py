"""The recorder node: it subscribes to the monitor's topics, and writes what `run --record` does."""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.core.text import printable
from gaze_dynamics.io.results.folder import writing
from gaze_dynamics.io.results.starts import new_start, starts_in
from gaze_dynamics.jobs.results.arrivals import OnMonitorClock, Reassembler, outside_topics
from gaze_dynamics.jobs.results.recorder import Recorder
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.runtime.heartbeat import PERIOD_S, Health, Heartbeat
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.report.warnings import Warnings

RETRY_S = 30.0
# With less, a disk that is nearly full would get a new and nearly empty folder at every attempt.
_LEAST_FREE_BYTES = 10_000_000


class RecorderNode:
    """Records into a new folder within `root`.

    While it cannot write, it says so in its diagnostics, and tries again with another new folder.
    """

    def __init__(self, node: Node, config: Config, root: Path) -> None:
        self._logger = node.get_logger()
        self._config = config
        self._root = root
        self._recorder: Recorder | None = None
        self._open = ExitStack()
        self._problem = ""
        self._lost = 0
        specs = build_graph(config)
        outside = outside_topics(specs, config)
        self._reassembler = Reassembler(self._record)
        take = OnMonitorClock(self._reassembler, outside)
        topics = dict.fromkeys([*(topic for spec in specs for topic in spec.outputs), *outside])
        self._inputs = [Input(node, topic, take) for topic in topics]
        self._start()
        for item in self._inputs:
            item.subscribe()
        steady_timer(node, RETRY_S, self._restart_if_failed)
        steady_timer(node, PERIOD_S, self._note_losses)
        Heartbeat(node, self._health)

    def close(self) -> None:
        """Write the summary and the report."""
        self._reassembler.finish()
        self._stop()

    def _record(self, topic: Topic, record: Record) -> None:
        if self._recorder:
            self._recorder(topic, record)

    def _start(self) -> None:
        root = self._root
        try:
            with writing(root):
                root.mkdir(parents=True, exist_ok=True)
                if shutil.disk_usage(root).free < _LEAST_FREE_BYTES:
                    raise InputError(f"{root}: cannot write results: the disk is full")
                folder = new_start(root)
            with ExitStack() as undo:
                undo.callback(_remove_if_empty, folder)
                recorder = Recorder(folder, self._config, Warnings(), self._note)
                self._recorder = self._open.enter_context(
                    recorder.opened(lambda: (start for start in starts_in(root) if start != folder))
                )
        except InputError as error:
            self._note(str(error))
        else:
            self._problem = ""
            self._logger.info(printable(f"recording to {folder}"))

    def _stop(self) -> None:
        recorder, self._recorder = self._recorder, None
        try:
            self._open.close()
        except InputError as error:
            self._note(str(error))
        else:
            if recorder:
                self._logger.info(printable(f"Report: {recorder.results.report}"))

    def _restart_if_failed(self) -> None:
        if self._problem:
            self._stop()
            self._start()

    def _note(self, problem: str) -> None:
        if problem != self._problem:
            self._logger.error(printable(problem))
        self._problem = problem

    def _note_losses(self) -> None:
        """Clips can do without a frame, but a lost message of any other kind is a missing row."""
        lost = sum(item.lost for item in self._inputs if item.topic.record is not Frame)
        if lost > self._lost and self._recorder:
            self._recorder.results.warn("some messages were lost or unreadable, and have no rows")
        self._lost = lost

    def _health(self) -> Health:
        folder = self._recorder.results.folder.path if self._recorder else ""
        received = sum(item.received for item in self._inputs)
        values = {"folder": printable(str(folder)), "received": received, "lost": self._lost}
        return Health(
            not self._problem, [printable(self._problem)] if self._problem else [], values
        )


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
