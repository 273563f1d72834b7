"""Keeps a stage's `Store` up to date on disk."""

from concurrent.futures import Future, ThreadPoolExecutor

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.runtime.heartbeat import Trouble
from gaze_dynamics.pipeline.declaration import Store


def node_id(domain: int, full_name: str) -> str:
    """A part of a file name that no other node has, since ROS names hold no dots."""
    return f"{domain}{full_name.replace('/', '.')}"


class Saver:
    """Writes in a thread of its own, since a car's storage can take longer than a frame."""

    def __init__(self, node: Node, store: Store, failure: Trouble) -> None:
        self._store = store
        self._failure = failure
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._written: object = object()
        steady_timer(node, store.period_s, self._save_if_changed)

    def save(self) -> None:
        """Return once the file is up to date."""
        self._writer.submit(self._write, self._store.snapshot()).result()

    def _save_if_changed(self) -> None:
        snapshot = self._store.snapshot()
        if snapshot != self._written and (self._writing is None or self._writing.done()):
            self._writing = self._writer.submit(self._write, snapshot)

    def _write(self, snapshot: object) -> None:
        try:
            self._store.write(snapshot)
            self._written = snapshot
        except (InputError, OSError) as error:
            self._failure.note(str(error))
