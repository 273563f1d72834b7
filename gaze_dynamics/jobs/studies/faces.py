"""Joins a study's stored faces to its zone labels."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.records import Face, Zone
from gaze_dynamics.io.annotations.timeline import codes_at
from gaze_dynamics.io.features import FEATURES_FILE, read_features
from gaze_dynamics.io.study import Study
from gaze_dynamics.io.tables.zone_log import ZONES
from gaze_dynamics.jobs.studies.analysis import (
    log_warning,
)
from gaze_dynamics.jobs.studies.labels import holding, labelled

_FACES_AT_ONCE = 4096


class ZoneExample(NamedTuple):
    driver: str
    recording: str
    zone: Zone
    face: Face


def zone_examples(study: Study, warn: Warn = log_warning) -> Iterator[ZoneExample]:
    """Every labelled frame, whether or not it shows a face."""
    for recording, _, spans in holding(labelled(study, "zone", warn), FEATURES_FILE, warn):
        faces = read_features(recording.results)
        while some := list(islice(faces, _FACES_AT_ONCE)):
            codes = codes_at(spans, np.array([face.stamp for face in some]), ZONES).tolist()
            for face, code in zip(some, codes, strict=True):
                if code:
                    yield ZoneExample(recording.driver, recording.name, Zone(code), face)
