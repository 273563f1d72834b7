"""The `eye_events` stage: fixations, saccades, pursuits and blinks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import degrees
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    EyeEvent,
    GazeSample,
    GazeUnit,
)
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.io.features import GAZE_FILE, GazeWriter
from gaze_dynamics.io.results.tables import Column, Table, TextColumn, number_cell, time_cell
from gaze_dynamics.pipeline.declaration import (
    Archive,
    Builder,
    Declaration,
    Loading,
    Wiring,
)
from gaze_dynamics.pipeline.sensors import EYE
from gaze_dynamics.pipeline.stages.pupil import PUPIL_SAMPLE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_SAMPLE
from gaze_dynamics.pipeline.topics import (
    Topic,
    sensor_topic,
)

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

EYE_EVENT = Topic("driver/eye_event", EyeEvent)


def gaze_topic(config: Config) -> Topic:
    """The gaze that eye events are found in: the finest there is."""
    if tracker := config.eye_tracker:
        return sensor_topic(tracker.topic, GazeSample, tracker)
    return PUPIL_SAMPLE if config.eye_camera else GAZE_SAMPLE


def _wiring(config: Config) -> Iterator[Wiring]:
    yield Wiring((gaze_topic(config),), (EYE_EVENT,), EYE if config.eye_camera else "")


def _load(parameters: EventParameters, loading: Loading) -> Builder:
    from gaze_dynamics.eyes.events.stage import EyeEventStage
    from gaze_dynamics.io.event_model import load_event_model

    return partial(EyeEventStage, parameters, load_event_model(loading.config.event_model))


def _change_cell(change: float, unit: GazeUnit) -> str:
    return number_cell(degrees(change) if unit is GazeUnit.RADIAN else change)


_COLUMNS: list[Column[EyeEvent]] = [
    Column("start", lambda event: time_cell(event.start)),
    Column("end", lambda event: time_cell(event.stamp)),
    TextColumn("event", lambda event: event.event.label),
    Column("dx", lambda event: _change_cell(-event.azimuth_change, event.unit)),
    Column("dy", lambda event: _change_cell(event.elevation_change, event.unit)),
    TextColumn("unit", lambda event: "deg" if event.unit is GazeUnit.RADIAN else ""),
]

STAGE = Declaration(
    name="eye_events",
    settings=EventParameters,
    docs="eyes.md#eye-events",
    wiring=_wiring,
    load=_load,
    tables=(Table("eye_events.csv", EyeEvent, _COLUMNS),),
    archives=(Archive(GAZE_FILE, gaze_topic, GazeWriter, lambda gaze: not len(gaze.offsets)),),
    optional_camera=EYE,
    sensors=("eye_tracker",),
)
