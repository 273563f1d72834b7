"""The `perspective_selector` stage: the best camera's face, turned into the cabin's frame."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    Face,
)
from gaze_dynamics.io.features import FEATURES_FILE, FeatureWriter
from gaze_dynamics.pipeline.declaration import (
    Archive,
    Builder,
    Declaration,
    Loading,
    Wiring,
    built,
)
from gaze_dynamics.pipeline.rig import common_frame, stored_forest, stored_front
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.topics import (
    Topic,
)
from gaze_dynamics.vision.selector.stage import PerspectiveSelector, SelectorParameters

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

DRIVER_FACE = Topic("driver/face", Face)


def _wiring(config: Config) -> Iterator[Wiring]:
    yield Wiring(tuple(map(face_topic, config.cameras)), (DRIVER_FACE,))


def _load(parameters: SelectorParameters, loading: Loading) -> Builder:
    config = loading.config
    mounts = {name: c.mount and c.mount.upright() for name, c in config.cameras.items()}
    frame = common_frame(config, stored_front(config), stored_forest(config))
    return built(PerspectiveSelector(mounts, parameters, frame))


STAGE = Declaration(
    name="perspective_selector",
    settings=SelectorParameters,
    docs="zones.md",
    wiring=_wiring,
    load=_load,
    archives=(Archive(FEATURES_FILE, lambda _: DRIVER_FACE, FeatureWriter),),
    still=lambda selector, face, _: deepcopy(selector).step(face),
)
