"""Hands records from stage to stage within one process."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from gaze_dynamics.core.records import Record
from gaze_dynamics.pipeline.topics import Topic

Fed = tuple[Topic, Record]
Sink = Callable[[Topic, Record], None]


class Router:
    """As on a ROS topic, every reader gets a record before any gets what follows from it.

    `sink` hears every record, just before its readers do.
    """

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._readers: dict[str, list[Callable[[Record], object]]] = defaultdict(list)
        self._queue: deque[Fed] = deque()
        self._delivering = False

    def subscribe(self, topic: Topic, reader: Callable[[Record], object]) -> None:
        self._readers[topic.name].append(reader)

    def publish(self, records: Iterable[Fed]) -> None:
        """Return once all is delivered. What a reader publishes meanwhile waits its turn."""
        queue = self._queue
        queue.extend(records)
        if self._delivering:
            return
        self._delivering = True
        try:
            while queue:
                topic, record = queue.popleft()
                self._sink(topic, record)
                for reader in self._readers[topic.name]:
                    reader(record)
        finally:
            self._delivering = False
            queue.clear()
