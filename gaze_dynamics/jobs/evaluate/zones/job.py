"""`evaluate zones`: runs each driver's stored faces through the zone classifier.

By default its model is the one that `train zones` makes from the other drivers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.annotations.timeline import codes_at
from gaze_dynamics.io.features import FEATURES_FILE, read_features
from gaze_dynamics.io.models import zones as zone_model
from gaze_dynamics.io.models.file import read_model
from gaze_dynamics.io.tables.zone_log import ZONES
from gaze_dynamics.jobs.evaluate.findings import Findings, require_drivers
from gaze_dynamics.jobs.evaluate.request import Request, with_settings
from gaze_dynamics.jobs.evaluate.zones.metrics import ZoneTrack, score_zones, zone_scores
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.faces import ZoneExample, zone_examples
from gaze_dynamics.jobs.studies.labels import Labelled, labelled
from gaze_dynamics.jobs.studies.nine_zones import Zones, in_nine_zones
from gaze_dynamics.jobs.studies.zones import estimated_zones
from gaze_dynamics.jobs.train_zones import fit_zones, shared_rig
from gaze_dynamics.zones.forest import Method, ZoneForest

_HELD_OUT = "Each driver is scored by a model that `train zones` made of the other drivers. "
_PAPER = (
    "As in Martin et al. (section IV-B), that is a random forest, and there are nine zones: the "
    "left windshield counts as `front` and the right shoulder as `right`. Labels of the lap or "
    "`other` are left out, and such an answer is unknown. Unlike there, eyelids show closed eyes."
)
_UNTRAINED = "The shipped classifier needs no training: it places the gaze in the cabin's layout."


def evaluate_zones(request: Request) -> Findings:
    """Score gaze zones against the study's labels.

    Without a model in the request, one is trained for each driver on the other drivers.
    """
    items = _filmed(request)
    untrained = [_track(request, item, None) for item in items]
    if request.model is None:
        findings = score_zones(list(_held_out(request, items)))
        method = _HELD_OUT + _PAPER * request.paper
    elif file := request.model_file:
        findings = score_zones([_track(request, item, file) for item in items])
        method = request.as_it_is(read_model(file, zone_model.KIND, zone_model.VERSION).card)
    else:
        findings, method = score_zones(untrained), _UNTRAINED
    if method != _UNTRAINED:
        findings.figures["untrained"] = zone_scores(untrained)
    findings.figures |= {"method": method, "drivers": [*findings.figures["scores"]["by_driver"]]}
    return findings


def _filmed(request: Request) -> list[Labelled]:
    items = []
    for item in labelled(request.study, "zone", request.warn):
        if (item.recording.results / FEATURES_FILE).exists():
            items.append(item)
        else:
            request.warn(f"{item.recording.name}: left out, as it has no cabin camera")
    if not items:
        raise InputError(f"{request.study.path}: no recording with zone labels has a cabin camera")
    return items


def _held_out(request: Request, items: Sequence[Labelled]) -> Iterator[ZoneTrack]:
    drivers = sorted({item.recording.driver for item in items})
    require_drivers(drivers)
    rig = shared_rig([item.recording.results for item in items])
    for driver in tqdm(drivers, "leaving out", disable=None, leave=False, unit=" drivers"):
        others = [item for item in items if item.recording.driver != driver]
        forest = _fit_without(request, driver, others)
        own = [item for item in items if item.recording.driver == driver]
        if request.paper:
            yield from (_voted(request, item, forest) for item in own)
            continue
        with TemporaryDirectory() as folder:
            file = Path(folder, "zones.safetensors")
            zone_model.write_zone_model(file, forest, rig.mounts, {}, rig.drive_side)
            yield from (_track(request, item, file) for item in own)


def _fit_without(request: Request, driver: str, others: Sequence[Labelled]) -> ZoneForest:
    def warn(warning: str) -> None:
        request.warn(f"without {driver}: {warning}")

    method: Method = "paper" if request.paper else "blend"
    try:
        return fit_zones(_examples(request, others), warn=warn, method=method)[0]
    except InputError as error:
        raise InputError(f"{request.study.path}: without {driver}: {error}") from error


def _examples(request: Request, items: Sequence[Labelled]) -> Iterator[ZoneExample]:
    for item in items:
        zones = _scored_zones(request, item)
        study = replace(request.study, recordings=(item.recording,))
        for example in zone_examples(study, lambda _: None):  # `_filmed` has given the warnings
            zone = Zone(int(zones[example.zone]))
            yield example._replace(zone=zone)


def _track(request: Request, item: Labelled, model: Path | None) -> ZoneTrack:
    rows = estimated_zones(with_settings(item.recording, zone_model=model))
    return _beside_labels(request, item, rows)


def _voted(request: Request, item: Labelled, forest: ZoneForest) -> ZoneTrack:
    votes = ((face.stamp, forest.vote(face)) for face in read_features(item.recording.results))
    return _beside_labels(request, item, np.fromiter(votes, [("stamp", "<i8"), ("zone", "u1")]))


def _beside_labels(request: Request, item: Labelled, rows: NDArray[Any]) -> ZoneTrack:
    recording, zones = item.recording, _scored_zones(request, item)
    truth = zones[codes_at(item.spans, rows["stamp"], ZONES)]
    return ZoneTrack(recording.driver, recording.name, rows["stamp"], truth, zones[rows["zone"]])


def _scored_zones(request: Request, item: Labelled) -> Zones:
    """A lookup table from each zone to the zone that it is scored as."""
    every = np.array(list(Zone), np.uint8)
    mirrored = settings_of(item.recording).drive_side == "right"
    return in_nine_zones(every, mirrored) if request.paper else every
