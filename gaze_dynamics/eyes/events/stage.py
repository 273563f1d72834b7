"""The eye event stage: intake, a labeller, then the segmenter, on blocks of any length."""

from collections.abc import Mapping

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeEvent, GazeSample, GazeSource, GazeUnit
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.eyes.events.mixture import MixtureLabeller
from gaze_dynamics.eyes.events.model import EventModel
from gaze_dynamics.eyes.events.network import NetworkLabeller
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.samples import (
    DONE,
    JUMPED,
    PAUSED,
    SAMPLE,
    Intake,
    Labeller,
    columns_of,
)
from gaze_dynamics.eyes.events.segments import Segmenter

_CAPACITY = 8192  # over twice the samples that can await their labels at the highest rate
_LATEST_STAMP = 2**62


class EyeEventStage(Stage):
    """Gives the EyeEvents of one gaze stream. A new source or unit, or a time jump, resets it."""

    def __init__(self, parameters: EventParameters, model: EventModel) -> None:
        self._parameters, self._model = parameters, model
        self._samples = np.empty(_CAPACITY, SAMPLE)
        self._frame_id = ""
        self._skipped = 0
        self._start(GazeSource.UNKNOWN, GazeUnit.UNKNOWN)
        self.step(GazeSample(stamp=0))  # compiles the kernels
        self._intake.is_silent(0)

    def step(self, record: GazeSample) -> list[EyeEvent]:
        try:
            columns = columns_of(record)
        except ValueError as error:
            raise InputError("gaze samples: the arrays differ in length") from error
        if abs(record.stamp) > _LATEST_STAMP:
            raise InputError(f"gaze samples: the stamp {record.stamp} is out of range")
        events = []
        count = columns.shape[1]
        if count and (record.source, record.unit) != self._stream:
            events += self._restart(record.source, record.unit)
        self._frame_id = record.frame_id
        self._block_s = -columns[0, 0] if count else 0.0
        column, stop = 0, None
        while stop != DONE:
            room = self._samples[self._waiting :]
            column, taken, stop = self._intake.take(record, columns, column, room)
            events += self._advance(taken)
            if stop == PAUSED:
                events += self._pause()
            elif stop == JUMPED:
                events += self._restart(*self._stream)
        return events

    def tick(self, now: int) -> list[EyeEvent]:
        # A source that sends blocks is silent between them, so allow one block's length, up to 1 s.
        patience = int(min(self._block_s, 1) * SECOND) if self._block_s > 0 else 0
        return self._pause() if self._intake.is_silent(now - patience) else []

    def finish(self) -> list[EyeEvent]:
        return self._restart(*self._stream)

    def status(self) -> Mapping[str, object]:
        skipped = self._skipped + self._intake.skipped
        return {"method": self._parameters.method, "skipped_samples": skipped}

    def _start(self, source: GazeSource, unit: GazeUnit) -> None:
        parameters = self._parameters
        self._stream = source, unit
        self._intake = Intake(parameters)
        least_stride = parameters.eye_camera_least_saccade * (source == GazeSource.EYE_CAMERA)
        self._labeller: Labeller = (
            NetworkLabeller(self._model, least_stride, _CAPACITY)
            if parameters.method == "network"
            else MixtureLabeller(parameters)
        )
        self._segmenter = Segmenter(parameters, source, unit, _CAPACITY)
        self._waiting = 0

    def _restart(self, source: GazeSource, unit: GazeUnit) -> list[EyeEvent]:
        events = self._pause()
        self._skipped += self._intake.skipped
        self._start(source, unit)
        return events

    def _pause(self) -> list[EyeEvent]:
        marked = self._intake.pause(self._samples[self._waiting :])
        return self._advance(marked) if marked else []

    def _advance(self, taken: int) -> list[EyeEvent]:
        samples = self._samples[: self._waiting + taken]
        settled = self._labeller.label(samples, self._waiting)
        events = self._segmenter.extend(samples[:settled], self._frame_id)
        self._waiting = len(samples) - settled
        if settled:
            samples[: self._waiting] = samples[settled:]
        return events
