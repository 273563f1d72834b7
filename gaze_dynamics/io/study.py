"""The study manifest: recordings, with their drivers, settings and annotations."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.roles import Role
from gaze_dynamics.core.text import is_printable
from gaze_dynamics.io.annotations.label_map import LabelMap
from gaze_dynamics.io.annotations.model import AnnotationFile, Clock
from gaze_dynamics.io.settings import OneOrMany, SettingsPath, beside_file, read_settings
from gaze_dynamics.io.tables.cells import key_of

MAX_RECORDINGS = 5000
STUDY_SUFFIXES = (".yaml", ".yml")
_LONGEST_NAME = 100
_NAME = re.compile(rf"\w[\w.+-]{{0,{_LONGEST_NAME + 10}}}")


@dataclass(frozen=True)
class StudyRecording:
    """One recording of a study, with the manifest's defaults applied."""

    name: str
    inputs: tuple[Path, ...]
    driver: str  # the recording's name, where none is given
    results: Path
    settings: Path | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)  # blocks that replace the file's
    folder: Path = Path()  # which the paths in `changes` are relative to
    calibration: Path | None = None
    role: Role = "cabin"
    annotations: tuple[AnnotationFile, ...] = ()
    clock: Clock = "auto"
    time_offset_s: float = 0.0
    labels: LabelMap = field(default_factory=LabelMap)
    has_driver: bool = True
    shared_files: frozenset[Path] = frozenset()  # those annotations that others list too


@dataclass(frozen=True)
class Study:
    path: Path  # the manifest; for bare recordings, the results
    results: Path
    recordings: tuple[StudyRecording, ...]


class Defaults(Parameters):
    """The keys that a manifest may set for all of its recordings at once."""

    driver: str | None = parameter(None, "Who drove; evaluation leaves one driver out at a time")
    settings: Any = parameter(None, "A settings file, or settings that override the default file")
    calibration: SettingsPath | None = parameter(None, "Replaces the one in the settings")
    role: Role = parameter("cabin", "What the pictures show")
    annotations: Annotated[tuple[AnnotationFile, ...], OneOrMany] = parameter((), "Label files")
    clock: Clock = parameter("auto", "What the labels' times count from")
    time_offset_s: float = parameter(
        0.0, "Added to the labels' times", unit="s", low=-4e9, high=4e9
    )
    labels: LabelMap = LabelMap()

    @field_validator("driver")
    @classmethod
    def _plain_name(cls, driver: str | None) -> str | None:
        if driver and (len(driver) > _LONGEST_NAME or not is_printable(driver)):
            raise ValueError(f"use up to {_LONGEST_NAME} characters, and no control codes")
        return driver

    @field_validator("settings")
    @classmethod
    def _file_or_block(cls, settings: Any, info: ValidationInfo) -> Any:
        if not isinstance(settings, str | dict | None):
            raise ValueError("expected a file name, or `key: value` lines")
        return beside_file(Path(settings), info) if isinstance(settings, str) else settings


class Entry(Defaults):
    """One recording as the manifest lists it."""

    inputs: Annotated[tuple[SettingsPath, ...], OneOrMany, Field(min_length=1)]
    name: str | None = parameter(
        None, "Name of its results; if unset, it is named after its first input"
    )
    results: SettingsPath | None = parameter(None, "A folder that `analyze` has already written")

    @field_validator("name")
    @classmethod
    def _folder_name(cls, name: str | None) -> str | None:
        if name is not None and not _NAME.fullmatch(name):
            raise ValueError("it names a folder: use a few letters, digits and _ . + -")
        return name


class Manifest(Parameters):
    results: SettingsPath | None = parameter(None, "Unset means `results`, beside the manifest")
    defaults: Defaults = Defaults()
    recordings: Annotated[list[Entry], Field(min_length=1, max_length=MAX_RECORDINGS)]


def read_study(path: Path | str) -> Study:
    """Read a study's manifest. The files that it names are checked only when a job needs them."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: a folder; give the study's manifest, a YAML file")
    manifest = read_settings(Manifest, path)
    folder = path.absolute().parent
    results = manifest.results or folder / "results"
    given = [entry.name for entry in manifest.recordings if entry.name]
    taken = {name.casefold() for name in given}
    recordings = tuple(
        _recording(
            entry,
            entry.name or _new_name(entry.inputs[0], taken),
            manifest.defaults,
            results,
            folder,
        )
        for entry in manifest.recordings
    )
    seen: set[object] = set()
    for recording in recordings:
        marks = {
            "name": recording.name.casefold(),
            "results": recording.results.resolve(),
            "inputs": frozenset(file.resolve() for file in recording.inputs),
        }
        if same := [what for what, mark in marks.items() if mark in seen]:
            raise InputError(
                f"{path}: {recording.name}: an earlier recording has the same {same[0]}"
            )
        seen.update(marks.values())
    spellings: dict[str, str] = {}
    for driver in (recording.driver for recording in recordings if recording.has_driver):
        # Two spellings would put one person on both sides of an evaluation.
        if (other := spellings.setdefault(key_of(driver).replace("_", ""), driver)) != driver:
            raise InputError(
                f"{path}: the drivers {other!r} and {driver!r} differ only in spelling"
            )
    readers = Counter(file for r in recordings for file in {s.file for s in r.annotations})
    shared = frozenset(file for file, count in readers.items() if count > 1)
    return Study(path, results, tuple(replace(r, shared_files=shared) for r in recordings))


def study_of(
    paths: Iterable[Path | str], results: Path | str, settings: Path | None = None
) -> Study:
    """Return a study with one recording for each path, and no labels."""
    folder, taken = Path(results).absolute(), set[str]()
    recordings = []
    files = [Path(path).absolute() for path in paths]
    stems = Counter(_new_name(path, set()).casefold() for path in files)
    for path in files:
        # Numbering alone would rename the others when one is added.
        alike = stems[_new_name(path, set()).casefold()] > 1
        name = _new_name(path, taken, f"{path.parent.name}_" * alike)
        file = settings and settings.absolute()
        recordings.append(
            StudyRecording(name, (path,), name, folder / name, file, has_driver=False)
        )
    return Study(folder, folder, tuple(recordings))


def _recording(
    entry: Entry, name: str, defaults: Defaults, results: Path, folder: Path
) -> StudyRecording:
    own = entry.model_fields_set & Defaults.model_fields.keys()
    merged = defaults.model_copy(update={key: getattr(entry, key) for key in own})
    driver = merged.driver or name
    layers = [defaults.settings, entry.settings][isinstance(entry.settings, Path) :]
    files = [layer for layer in layers if isinstance(layer, Path)]

    def filled(path: Path) -> Path:
        return Path(str(path).replace("{name}", name).replace("{driver}", driver))

    return StudyRecording(
        name,
        entry.inputs,
        driver,
        entry.results or results / name,
        filled(files[-1]) if files else None,
        {k: v for layer in layers if isinstance(layer, dict) for k, v in layer.items()},
        folder,
        merged.calibration and filled(merged.calibration),
        merged.role,
        tuple(
            source.model_copy(update={"file": filled(source.file)})
            for source in defaults.annotations + entry.annotations
        ),
        merged.clock,
        merged.time_offset_s,
        defaults.labels.under(entry.labels),
        has_driver=bool(merged.driver),
    )


def _new_name(path: Path, taken: set[str], prefix: str = "") -> str:
    stem = Path(path.name.removesuffix(".gz")).stem if not path.is_dir() else path.name
    name = base = (
        re.sub(r"[^\w.+-]+", "_", prefix + stem).lstrip(".+-")[:_LONGEST_NAME] or "recording"
    )
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{base}_{number}"
    taken.add(name.casefold())
    return name
