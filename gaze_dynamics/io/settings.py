"""YAML files that users write, checked against their parameter definitions."""

import os
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ValidationError, ValidationInfo
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from gaze_dynamics.core.errors import InputError

MAX_BYTES = 1_000_000
Model = TypeVar("Model", bound=BaseModel)


def beside_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / os.path.expanduser(path)  # noqa: PTH111, as pathlib raises for an unknown user


def _source_beside_file(source: str, info: ValidationInfo) -> str:
    """A stream's address or a device's number is no file, and stays as it is."""
    named_file = "://" not in source and not source.isdigit()
    return str(beside_file(Path(source), info)) if named_file else source


VideoSource = Annotated[str, AfterValidator(_source_beside_file)]
SettingsPath = Annotated[Path, AfterValidator(beside_file)]


def read_settings(model: type[Model], path: Path) -> Model:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the {MAX_BYTES:,} bytes allowed for settings")
        content = YAML(typ="safe", pure=True).load(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"{path}: not valid YAML: {_yaml_problem(error)}") from error
    return check_settings(model, content or {}, str(path), path.absolute().parent)


def check_settings(model: type[Model], content: Any, origin: str, folder: Path = Path()) -> Model:
    try:
        return model.model_validate(content, context={"folder": folder})
    except ValidationError as error:
        problems = "; ".join(map(_setting_problem, error.errors(include_input=False)[:3]))
        raise InputError(f"{origin}: {problems}") from None


def _yaml_problem(error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    problem = getattr(error, "problem", None) or str(error).splitlines()[0]
    return f"line {mark.line + 1}: {problem}" if mark else problem


def _setting_problem(error: Any) -> str:
    plain = {
        "extra_forbidden": "unknown key",
        "missing": "missing",
        "model_type": "expected `key: value` lines",
    }
    cause = plain.get(error["type"], error["msg"].removeprefix("Value error, "))
    return ": ".join(filter(None, (".".join(map(str, error["loc"])), cause)))
