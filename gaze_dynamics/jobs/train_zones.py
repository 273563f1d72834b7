"""`train zones`: the zone model, from a study or from analyzed recordings and their labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from gaze_dynamics.core.angles import GEOMETRY
from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import GazeMethod, Zone
from gaze_dynamics.io.features import has_outdated_faces, read_features
from gaze_dynamics.io.models.zones import write_zone_model
from gaze_dynamics.io.results.folder import SUMMARY_FILE, read_summary
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.io.tables.zone_labels import ZoneLabels
from gaze_dynamics.jobs.model_out import check_model_out
from gaze_dynamics.jobs.studies.analysis import log_warning
from gaze_dynamics.jobs.studies.faces import ZoneExample, zone_examples
from gaze_dynamics.jobs.studies.labels import extent_of
from gaze_dynamics.jobs.studies.provenance import this_release
from gaze_dynamics.jobs.studies.training import Training
from gaze_dynamics.zones.forest import (
    METHODS,
    Method,
    ZoneForest,
    fit_forest,
    with_geometric_gaze,
    zone_features,
)

MIN_FRAMES = 10  # for each zone
MAX_FRAMES = 5000  # per zone, spread evenly, since neighbouring frames add little
_NOT_LEARNED = Zone.UNKNOWN, Zone.EYES_CLOSED  # closed eyes are detected from the eyelids
_CARD = {
    "name": "Gaze zones",
    "limits": "Holds only for the car and camera positions it was trained with.",
}
Pair = tuple[Path | str, Path | str]


class Rig(BaseModel):
    mounts: dict[str, Mount]
    drive_side: DriveSide = "left"


def train_zones(
    recordings: Path | str | Iterable[Pair],
    out: Path | str,
    *,
    method: Method = "blend",
    overwrite: bool = False,
    warn: Warn = log_warning,
) -> dict[str, int]:
    """Train a zone model, write it to `out`, and return the number of frames of each zone.

    `recordings` is a study, or pairs of a folder from `analyze` and its table of labels.
    """
    card: dict[str, Any]
    if isinstance(recordings, Path | str):
        training, used = Training(recordings, out, overwrite, warn), {}

        def noted() -> Iterator[ZoneExample]:
            for example in zone_examples(training.study, training.warn):
                used[example.recording] = example.driver
                yield example

        forest, frames = fit_zones(noted(), method, training.warn)
        folders = [r.results for r in training.study.recordings if r.name in used]
        card = training.card(used, "zones")
    else:
        pairs = [(Path(results), Path(table)) for results, table in recordings]
        if Path(out).resolve() in {table.resolve() for _, table in pairs}:
            raise InputError(f"{out}: that is the table of labels; choose another name")
        check_model_out(Path(out), overwrite)
        forest, frames = fit_zones(
            chain.from_iterable(_examples(*pair, warn) for pair in pairs), method
        )
        folders = [results for results, _ in pairs]
        _warn_of_other_releases(folders, warn)
        card = {"data": "The user's own labelled recordings", "held_out": "Not scored."}
    rig = shared_rig(folders)
    card |= _CARD | {"method": METHODS[method], "frames": frames}
    write_zone_model(Path(out), forest, rig.mounts, card, rig.drive_side)
    return frames


def fit_zones(
    examples: Iterable[ZoneExample], method: Method = "blend", warn: Warn | None = None
) -> tuple[ZoneForest, dict[str, int]]:
    """Fit the model, and return it with the number of usable frames of each zone.

    With `warn`, a zone with too few frames is skipped rather than an error. If some faces were
    stored without the eye network's gaze, the model learns from the geometric gaze, which all have.
    """
    zones, features, methods, frame = [], [], [], None
    counts: Counter[Zone] = Counter()
    for _, recording, zone, face in examples:
        if zone in _NOT_LEARNED:
            continue
        row = zone_features(face)
        counts[zone] += row is not None
        if row is not None:
            if frame not in (None, face.frame_id):
                raise InputError(
                    f"{recording}: the samples come from cameras that are not aligned; "
                    "give them mounts"
                )
            frame = face.frame_id
            features.append(row)
            zones.append(zone)
            methods.append(face.gaze_method)
    learned = _enough(counts, warn)
    kept = np.sort(np.concatenate([_spread(np.flatnonzero(np.equal(zones, z))) for z in learned]))
    rows, gaze_method = np.array(features)[kept], GazeMethod.NETWORK
    if GEOMETRY in methods:
        newer, gaze_method = np.not_equal(methods, GEOMETRY)[kept], GEOMETRY
        rows[newer] = with_geometric_gaze(rows[newer])
    forest = fit_forest(rows, [zones[n] for n in kept], frame or "", method, gaze_method)
    return forest, {zone.label: counts[zone] for zone in learned}


def shared_rig(folders: Sequence[Path]) -> Rig:
    """The camera mounts and drive side that these results were all made with."""
    first, *others = (
        check_settings(Rig, read_summary(folder), str(folder / SUMMARY_FILE)) for folder in folders
    )
    for folder, rig in zip(folders[1:], others, strict=True):
        if rig != first:
            raise InputError(
                f"{folder}: analyzed with other camera mounts or drive side than {folders[0]}; "
                "a zone model holds for one car, so train one for each"
            )
    return first


def _examples(results: Path, table: Path, warn: Warn) -> Iterator[ZoneExample]:
    labels, usable = ZoneLabels(table), False
    if extent := extent_of(read_summary(results)):
        labels.place(extent, warn)
    for face in read_features(results):
        if (zone := labels.at(face.stamp)) not in _NOT_LEARNED:
            usable = usable or zone_features(face) is not None
            yield ZoneExample(str(results), str(results), zone, face)
    if not usable:
        raise InputError(f"{table}: no label covers a frame of {results} with open eyes")


def _warn_of_other_releases(folders: Sequence[Path], warn: Warn) -> None:
    """Warn about results from another release. Without a study, they cannot be remade here."""
    for folder in folders:
        made_from = read_summary(folder).get("made_from")
        if has_outdated_faces(folder):
            warn(
                f"{folder}: analyzed before the eye network, so the model learns only from the "
                "geometry's less exact gaze; analyze it again"
            )
        elif made_from and made_from.get("release") != this_release():
            warn(f"{folder}: another release measured its faces; analyze it again")


def _spread(rows: Any) -> Any:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), MAX_FRAMES)).round().astype(int)]


def _enough(counts: Mapping[Zone, int], warn: Warn | None) -> list[Zone]:
    if Zone.FRONT not in counts or len(counts) < 2:
        raise InputError("the labels must cover `front` and at least one other zone")
    learned = sorted(zone for zone, count in counts.items() if count >= MIN_FRAMES)
    for zone in sorted(counts.keys() - learned):
        lack = (
            f"`{zone.label}` has {counts[zone]} labelled frames with open eyes; needs {MIN_FRAMES}"
        )
        if warn is None or zone == Zone.FRONT or len(learned) < 2:
            raise InputError(lack)
        warn(f"not learned: {lack}")
    return learned
