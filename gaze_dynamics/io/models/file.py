"""Trained models on disk: arrays and one JSON description in a safetensors file.

Loading runs no code. docs/models.md has the format; version 1 must open in every release.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy import ascontiguousarray
from numpy.typing import NDArray
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.text import is_printable
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.io.files import write_atomically
from gaze_dynamics.io.settings import check_settings

MAX_BYTES = 500_000_000
_KEY = "gaze_dynamics"


@dataclass(frozen=True)
class ModelFile:
    """The contents of a model file, which are arrays and plain data, and never code."""

    kind: str
    features: tuple[str, ...]  # names, in the order of the model's input
    labels: tuple[str, ...]  # in the order of its output
    card: Mapping[str, Any]  # for people: data, credit, method, figures, limits
    arrays: Mapping[str, NDArray[Any]]
    settings: Mapping[str, Any] = field(default_factory=dict)  # for the code that runs the model
    version: int = 1  # counted per kind, so that older releases can open as many files as possible

    def trees(self) -> TreeEnsemble:
        """The stored trees, checked against the features and labels. Call it under `checking`."""
        trees = TreeEnsemble.from_arrays(self.arrays)
        if trees.features_needed > len(self.features) or trees.classes != len(self.labels):
            raise ValueError("the trees do not match the listed features and labels")
        return trees


class _Description(BaseModel):
    format_version: int
    kind: str
    features: tuple[str, ...]
    labels: tuple[str, ...]
    card: dict[str, Any]
    settings: dict[str, Any]


def write_model(path: Path, model: ModelFile) -> None:
    """Replaces `path` in one step, so that a reader never meets half a model."""
    description = {
        "format_version": model.version,
        "kind": model.kind,
        "features": model.features,
        "labels": model.labels,
        "card": dict(model.card),
        "settings": dict(model.settings),
    }
    # safetensors writes an array's memory as it lies, whatever its strides.
    arrays = {name: ascontiguousarray(array) for name, array in model.arrays.items()}
    content = save(arrays, {_KEY: json.dumps(description)})
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: the model exceeds the {MAX_BYTES:,} bytes allowed")
    write_atomically(path, content)


def read_model(path: Path, kind: str, newest: int = 1) -> ModelFile:
    """Read a model of this kind with a format version up to `newest`, or raise InputError."""
    with checking(path):
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"larger than the {MAX_BYTES:,} bytes allowed")
        if not path.is_file():
            raise ValueError("not a file")
        with safe_open(path, framework="numpy") as file:
            found = _read_description(path, (file.metadata() or {}).get(_KEY), kind, newest)
            names = file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
    return ModelFile(
        kind, found.features, found.labels, found.card, arrays, found.settings, found.format_version
    )


@contextmanager
def checking(path: Path) -> Iterator[None]:
    """Turn errors from loading or building a model into an InputError that names its file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except SafetensorError as error:
        raise InputError(f"{path}: not a model file, or cut short ({error})") from error
    except KeyError as error:
        raise InputError(f"{path}: unusable model: {error} is missing") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: unusable model: {error}") from error


def _read_description(path: Path, text: str | None, kind: str, newest: int) -> _Description:
    if text is None:
        raise ValueError("it was not written by gaze_dynamics")
    content = json.loads(text)
    # These first, because a newer format may differ in everything else.
    version = content["format_version"]
    if (found := content.get("kind", kind)) != kind:
        raise ValueError(f"it is a {found!r} model, and a {kind!r} model is needed")
    if version not in range(1, newest + 1):
        raise ValueError(
            f"it has format version {version!r} and this release reads {newest}; "
            "upgrade gaze_dynamics"
        )
    description = check_settings(_Description, content, f"{path}: unusable model")
    labels = description.labels
    if len(set(labels)) != len(labels) or not all(labels):
        raise ValueError("its labels are empty or repeated")
    if not all(map(is_printable, labels)):
        raise ValueError("a label holds a control code")
    return description
