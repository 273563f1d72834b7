"""Keeps the driver monitor's alert and drowsiness in a small file, for a node that restarts."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from rclpy.node import Node

from gaze_dynamics.core.kernel_folder import cache_folder
from gaze_dynamics.nodes.executor import steady_timer
from gaze_dynamics.nodes.heartbeat import Trouble
from gaze_dynamics.state.memory import Memory
from gaze_dynamics.state.monitor import DriverMonitor

_SAVE_EVERY_S = 0.25
_JSON = TypeAdapter(Memory)


def memory_file(domain: int, node_name: str) -> Path | None:
    """ROS names hold no dots, so no two nodes share a file."""
    folder = cache_folder()
    return folder and folder / f"memory-{domain}{node_name.replace('/', '.')}.json"


class MemoryKeeper:
    """The file exists only while there is something to remember. A thread writes it."""

    def __init__(self, node: Node, monitor: DriverMonitor, failure: Trouble) -> None:
        self._monitor = monitor
        self._failure = failure
        self._path = memory_file(node.context.get_domain_id(), node.get_fully_qualified_name())
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._kept: Memory | None = None
        if self._path:
            try:
                self._kept = _JSON.validate_json(self._path.read_bytes())
                monitor.recall(self._kept)
            except (OSError, ValidationError):  # there is none, or a power cut damaged it
                with suppress(OSError):
                    self._path.unlink()
        steady_timer(node, _SAVE_EVERY_S, self._save_if_changed)

    def save(self) -> None:
        """Return once the file is up to date."""
        self._writer.submit(self._write, self._monitor.memory()).result()

    def _save_if_changed(self) -> None:
        memory = self._monitor.memory()
        if memory != self._kept and (self._writing is None or self._writing.done()):
            self._writing = self._writer.submit(self._write, memory)

    def _write(self, memory: Memory | None) -> None:
        if memory == self._kept:
            return
        try:
            if self._path is None:
                raise OSError("no folder is writable")
            if memory is None:
                self._path.unlink(missing_ok=True)
            else:
                partial = self._path.with_suffix(".part")
                partial.write_bytes(_JSON.dump_json(memory))
                partial.replace(self._path)
            self._kept = memory
        except OSError as error:
            self._failure.note(f"a restart would forget the driver's state: {error}")
