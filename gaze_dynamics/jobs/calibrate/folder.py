"""The folder that `calibrate` writes. Either all of its files are written, or none."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.mount import CABIN_FRAME
from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.interrupts import uninterrupted
from gaze_dynamics.io.models.calibration import write_calibration, write_layout, write_yaml
from gaze_dynamics.io.models.zones import write_zone_model
from gaze_dynamics.io.results.folder import SUMMARY_FILE, Author, ResultFolder, writing
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_layout
from gaze_dynamics.report.warnings import Warnings
from gaze_dynamics.zones.forest import METHODS, Method
from gaze_dynamics.zones.guided.car import CabinFitter, Car, fit_car
from gaze_dynamics.zones.guided.stares import Stare

SETTINGS_FILE = "settings.yaml"
_FILES = {"calibration": "front.yaml", "layout": "cabin.yaml", "zone_model": "zones.safetensors"}
_NAMES = (*_FILES.values(), SETTINGS_FILE)
_CALIBRATE = Author(("mounts", "zones", "confused"), _NAMES)


class CarFolder:
    """Fits a car's calibration and writes its files.

    The constructor checks the folder and the layout, so that a mistake is found before the driver
    has sat through the prompts.
    """

    def __init__(
        self, path: Path, config: Config, inputs: Iterable[Path], method: Method, overwrite: bool
    ) -> None:
        self._folder = ResultFolder(path, _CALIBRATE, _NAMES, inputs, overwrite)
        nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"{path}: cannot write in {nearest}")
        self._own_regions = load_layout(config.layout).regions(config.drive_side)
        self._method: Method = method
        self._path = path

    def fill(self, stares: Sequence[Stare], config: Config, warn: Warnings) -> dict[str, Any]:
        """Fit the calibration and write it. Return the contents of summary.json."""
        # A zone that was looked at restarts from the default layout. Otherwise it would drift with
        # each calibration.
        side, asked = config.drive_side, {stare.zone for stare in stares}
        kept = {zone: region for zone, region in self._own_regions.items() if zone not in asked}
        usual = load_layout().regions(side) | kept
        fitter = CabinFitter(usual, side, config.zone_classifier, self._method)
        car = fit_car(stares, fitter, config.perspective_selector, warn)
        turns = {name: count for stare in stares for name, count in stare.turns.items()}
        for name, camera in config.cameras.items():
            if mount := car.mounts.get(name):
                mount = mount.turned(turns.get(name, 0))  # it was fitted to upright pictures
                config = config.with_video(name, camera.model_copy(update={"mount": mount}))
            else:
                result = "keeps the mount it had" if camera.mount else "has no mount"
                warn(f"camera {name} saw too little of the face, and {result}")
        summary = _summary(car, config, warn)
        with (
            uninterrupted(),  # or old and new files could be left mixed
            writing(self._path),
            self._folder.held(),
            tempfile.TemporaryDirectory(dir=self._path, prefix=".draft") as draft,
        ):
            self._write(Path(draft), car, config, summary)
            for name in (SUMMARY_FILE, *_NAMES):
                Path(draft, name).replace(self._path / name)
        return summary

    def _write(self, folder: Path, car: Car, config: Config, summary: dict[str, Any]) -> None:
        front = car.cabin.front.stored(True, CABIN_FRAME)
        front = front.model_copy(update={"mounts": config.mounts})
        write_calibration(folder / _FILES["calibration"], front)
        write_layout(folder / _FILES["layout"], car.cabin.layout)
        card = {
            "method": METHODS[self._method],
            "data": "The user's own looks, from `calibrate`",
            "zones": summary["zones"],
            "limits": "Holds only for the car and camera positions it was made with.",
        }
        model = folder / _FILES["zone_model"]
        write_zone_model(model, car.cabin.forest, config.mounts, card, config.drive_side)
        # The other files stay where they are, so their paths become absolute.
        own = json.loads(json.dumps(config.model_dump(exclude_unset=True), default=os.path.abspath))
        write_yaml(folder / SETTINGS_FILE, {"drive_side": config.drive_side} | own | _FILES)
        (folder / SUMMARY_FILE).write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")


def _summary(car: Car, config: Config, warn: Warnings) -> dict[str, Any]:
    looks = Counter(stare.zone for stare in car.stares)
    return {
        "complete": True,
        "drive_side": config.drive_side,
        "mounts": {name: mount.model_dump() for name, mount in config.mounts.items()},
        "zones": {zone.label: _zone(car, zone, count) for zone, count in sorted(looks.items())},
        "confused": [
            {"zone": zone.label, "read_as": answer.label, "share": round(share, 3)}
            for zone, answer, share in car.confused()
        ],
        "warnings": warn.listed(),
        "files": sorted((*_NAMES, SUMMARY_FILE)),
    }


def _zone(car: Car, zone: Zone, looks: int) -> dict[str, Any]:
    answers = car.confusion.get(zone, Counter())
    return {
        "looks": looks,
        "held_out_recall": round(answers[zone] / answers.total(), 3) if answers else None,
        "held_out_frames": {answer.label: frames for answer, frames in answers.most_common()},
    }
