"""Records from an eye tracker's export or a gaze log."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.core.stamps import TICK, nanoseconds, seconds
from gaze_dynamics.io.results.spool import spooled
from gaze_dynamics.io.trackers.open import NEON_SURFACE, Extent, format_of, read_gaze
from gaze_dynamics.io.trackers.samples import JUMPS, LATE, Notes
from gaze_dynamics.jobs.recording.sources import Source
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.stages.eye_events import gaze_topic


class GazeFileSource(Source):
    """Reads a gaze file in blocks of samples.

    If `paced`, blocks are split at ticks, so that they interleave correctly with the ticks and the
    other inputs.
    """

    kind = "gaze"

    def __init__(self, path: Path, config: Config, warn: Warn, paced: bool) -> None:
        topic = gaze_topic(config)
        super().__init__(str(path), warn)
        self.topics = (topic,)
        self._paced = paced
        # Read the whole file first, so that a bad row fails before any result is written.
        self._notes = Notes()
        self._format, extent, spans = format_of(path, config.gaze_columns), Extent(), []
        self._blocks = spooled(read_gaze(path, config.gaze_columns, warn, self._notes))
        for block in self._blocks:
            spans.append((block.stamps()[0], block.stamp, len(block.offsets)))
            extent.add(block)
        # A marked surface is only a part of the field of view.
        self.normalised = extent.normalised and self._format != NEON_SURFACE
        self.expected = sum(count for _, _, count in spans)
        self._duration_s = seconds(int(max(end for _, end, _ in spans) - spans[0][0]))

    @property
    def duration_s(self) -> float:
        return self._duration_s

    def describe(self) -> dict[str, Any]:
        return super().describe() | {
            "format": self._format,
            "normalised": self.normalised,
            "dropped_late": self._notes[LATE],
            "jumps_back": self._notes[JUMPS],
        }

    def __exit__(self, *_: object) -> None:
        self._blocks.close()

    def __iter__(self) -> Iterator[Fed]:
        for whole in self._blocks:
            whole.stamp += nanoseconds(self.topics[0].time_offset_s)
            for block in between_ticks(whole) if self._paced else [whole]:
                self.taken += len(block.offsets)
                yield self.topics[0], block


def between_ticks(block: GazeSample) -> Iterator[GazeSample]:
    cuts = np.flatnonzero(np.diff(-block.stamps() // TICK)) + 1
    return (block.pick(slice(*ends)) for ends in pairwise([0, *cuts.tolist(), None]))
