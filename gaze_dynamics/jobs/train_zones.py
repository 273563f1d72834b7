"""`train zones`: the random forest, from analyzed recordings and the user's labels."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.atomic import refuse_to_replace
from gaze_dynamics.io.features import read_features
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.io.zone_labels import ZoneLabels
from gaze_dynamics.io.zone_model import write_zone_model
from gaze_dynamics.vision.mount import Mount
from gaze_dynamics.zones.forest import fit_forest, zone_features

MIN_FRAMES = 10  # for each zone
_NOT_LEARNED = Zone.UNKNOWN, Zone.EYES_CLOSED  # shut eyes are told by the lids


class _Summary(BaseModel):
    mounts: dict[str, Mount]


def train_zones(
    recordings: Iterable[tuple[Path | str, Path | str]], out: Path | str, *, overwrite: bool = False
) -> dict[str, int]:
    """Each recording is a folder from `analyze` and its labels. Returns the frames per zone."""
    if not overwrite:
        refuse_to_replace(Path(out))
    zones: list[Zone] = []
    features, mounts, frames_of_reference = [], None, set()
    counts: Counter[Zone] = Counter()
    for results, table in recordings:
        if Path(out).resolve() == Path(table).resolve():
            raise InputError(f"{out}: that is the table of labels; choose another name")
        labels, before = ZoneLabels(Path(table)), len(zones)
        for face in read_features(results):
            if (zone := labels.at(face.stamp)) not in _NOT_LEARNED:
                row = zone_features(face)
                counts[zone] += row is not None
                if row is not None:
                    features.append(row)
                    zones.append(zone)
                    frames_of_reference.add(face.frame_id)
        if len(frames_of_reference) > 1:
            raise InputError(
                f"{results}: the samples come from cameras that are not aligned; give them mounts"
            )
        if len(zones) == before:
            raise InputError(f"{table}: no label covers a frame of {results} with open eyes")
        summary = read_settings(_Summary, Path(results, "summary.json"))
        if mounts not in (None, summary.mounts):
            raise InputError(f"{results}: analyzed with other camera mounts than the one before it")
        mounts = summary.mounts
    _check_counts(counts)
    frames = {zone.label: count for zone, count in sorted(counts.items())}
    card = {
        "method": "Random forest on head pose, gaze and a 2x2 HoG eye descriptor",
        "data": "The user's own labelled recordings",
        "frames": frames,
        "limits": "Holds only for the car and camera positions it was trained with. Not evaluated.",
    }
    forest = fit_forest(np.array(features), zones, frames_of_reference.pop())
    write_zone_model(Path(out), forest, mounts or {}, card)
    return frames


def _check_counts(counts: Counter[Zone]) -> None:
    if Zone.FRONT not in counts or len(counts) < 2:
        raise InputError("the labels must cover `front` and at least one other zone")
    for zone, count in counts.items():
        if count < MIN_FRAMES:
            raise InputError(
                f"`{zone.label}` has {count} labelled frames with open eyes; needs {MIN_FRAMES}"
            )
