"""YAML files that users write, checked against their parameter definitions."""

import os
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError, ValidationInfo

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.text import printable
from gaze_dynamics.core.urls import without_passwords
from gaze_dynamics.io.yaml_file import read_yaml

MAX_BYTES = 1_000_000
Model = TypeVar("Model", bound=BaseModel)


def beside_file(path: Path, info: ValidationInfo) -> Path:
    if b"\0" in os.fsencode(path):
        raise ValueError("no file name holds a zero byte")
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / os.path.expanduser(path)  # noqa: PTH111, as pathlib raises for an unknown user


def _source_beside_file(source: str, info: ValidationInfo) -> str:
    """A stream's address or a device's number is no file, and stays as it is."""
    named_file = "://" not in source and not source.isdigit()
    return str(beside_file(Path(source), info)) if named_file else source


def _number_as_text(name: Any) -> Any:
    """A recording's folder may be named 12."""
    return str(name) if type(name) in (int, float) else name


VideoSource = Annotated[str, AfterValidator(_source_beside_file)]
SettingsPath = Annotated[Path, BeforeValidator(_number_as_text), AfterValidator(beside_file)]
OneOrMany = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


def read_settings(model: type[Model], path: Path) -> Model:
    content = read_yaml(path, MAX_BYTES)
    return check_settings(model, content or {}, str(path), path.absolute().parent)


def check_settings(model: type[Model], content: Any, origin: str, folder: Path = Path()) -> Model:
    try:
        return model.model_validate(content, context={"folder": folder})
    except ValidationError as error:
        problems = "; ".join(map(_setting_problem, error.errors()[:3]))
        raise InputError(f"{origin}: {printable(problems)}") from None


def _setting_problem(error: Any) -> str:
    plain = {
        "extra_forbidden": "unknown key",
        "missing": "missing",
        "model_type": "expected `key: value` lines",
    }
    cause = plain.get(error["type"], error["msg"].removeprefix("Value error, "))
    # Only a mistyped word or number is repeated: an address may hold a password.
    if error["type"].endswith(("literal_error", "_parsing")) and isinstance(error["input"], str):
        cause += f"; it is {without_passwords(error['input'])[:40]!r}"
    where = ".".join(without_passwords(str(key))[:80] for key in error["loc"])
    return ": ".join(filter(None, (where, cause)))
