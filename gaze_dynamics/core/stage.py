"""The interface between algorithms and runners."""

from collections.abc import Mapping, Sequence
from typing import Any

from gaze_dynamics.core.records import Record


class Stage:
    """One step of the pipeline. It has no clock and does no I/O: time comes from stamps."""

    def step(self, record: Any) -> Sequence[Record]:
        """Take one record of a type that the graph routes here; return what follows from it."""
        raise NotImplementedError

    def tick(self, now: int) -> Sequence[Record]:
        """Learn that the input's clock reads `now`, whether or not anything arrived."""
        return ()

    def finish(self) -> Sequence[Record]:
        """Learn that the input has ended; return what was still open."""
        return ()

    def status(self) -> Mapping[str, object]:
        """Values for diagnostics, such as what it has skipped, or whether its mount is known."""
        return {}

    def problems(self) -> Sequence[str]:
        """What has gone wrong with its input so far, a line each."""
        return ()
