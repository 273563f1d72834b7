"""A sink that keeps the graph's outputs as a bag, beside the tables."""

from contextlib import AbstractContextManager

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Record
from gaze_dynamics.core.records.base import Trait
from gaze_dynamics.io.bags.writer import BagWriter
from gaze_dynamics.io.results.folder import ResultFolder
from gaze_dynamics.pipeline.topics import Topic, is_foreign

BAG_FILE = "results.mcap"


class ResultBag(AbstractContextManager["ResultBag"]):
    """Faces are left out: their landmarks would be nearly all of it, and show who drove."""

    def __init__(self, folder: ResultFolder, warn: Warn) -> None:
        self._folder = folder
        self._warn = warn
        self._writer: BagWriter | None = None

    def __call__(self, topic: Topic, record: Record) -> None:
        if is_foreign(topic) or Trait.PRIVATE in record.traits:
            return
        if self._writer is None:
            self._writer = BagWriter(self._folder.claim(BAG_FILE))
        try:
            self._writer.add(topic.name, record, topic.latched)
        except InputError:
            self._warn(f"{BAG_FILE} lacks the records whose time does not fit in a ROS stamp")

    def __exit__(self, *_: object) -> None:
        if self._writer:
            self._writer.close()
