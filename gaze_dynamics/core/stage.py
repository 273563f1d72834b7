"""The interface between algorithms and runners."""

from collections.abc import Mapping, Sequence
from typing import Any

from gaze_dynamics.core.records import Record


class Stage:
    """One step of the pipeline. It has no clock and does no I/O: time comes from stamps."""

    def step(self, record: Any) -> Sequence[Record]:
        """Take one record of a type that the graph routes here, and return the results."""
        raise NotImplementedError(f"{type(self).__name__} has no `step`")

    def tick(self, now: int) -> Sequence[Record]:
        """Advance the input's clock to `now`, even if nothing arrived, and return the results."""
        return ()

    def finish(self) -> Sequence[Record]:
        """Handle the end of the input, and return the records that were still open."""
        return ()

    def tune(self, parameters: Any) -> None:
        """Use new parameters from now on, and keep all history. Only some stages can."""
        raise NotImplementedError(f"{type(self).__name__} has no `tune`")

    def status(self) -> Mapping[str, object]:
        """Values for diagnostics, such as what it has skipped, or whether its mount is known."""
        return {}

    def problems(self) -> Sequence[str]:
        """Return what has gone wrong with the input so far, one line per problem."""
        return ()
