"""YAML files that users write, checked against their parameter definitions."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import webencodings
from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError, ValidationInfo
from ruamel.yaml import YAML
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.text import printable, without_passwords
from gaze_dynamics.io.files import read_whole

MAX_DEPTH = 32
MAX_EXPANDED = 20_000_000  # characters, with every alias written out
_PER_VALUE = 10  # what a value counts beside its text
_TOO_DEEP = f"nested over {MAX_DEPTH} deep"

MAX_BYTES = 1_000_000
Model = TypeVar("Model", bound=BaseModel)
OneOrMany = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class _Values(SafeConstructor):
    """Builds plain values from YAML, after checking the document's depth and expanded size.

    Names such as 007, 1.10 or 2024-05-01 stay as typed. A numeric field converts them later.
    """

    def construct_document(self, node: Node) -> Any:
        _expanded_size(node, MAX_DEPTH, {})
        return super().construct_document(node)

    def number(self, node: ScalarNode) -> Any:
        is_whole = str(node.tag).endswith("int")
        value = self.construct_yaml_int(node) if is_whole else self.construct_yaml_float(node)
        return value if str(value) == node.value or node.value.startswith("0x") else node.value


_Values.add_constructor("tag:yaml.org,2002:int", _Values.number)
_Values.add_constructor("tag:yaml.org,2002:float", _Values.number)
_Values.add_constructor("tag:yaml.org,2002:timestamp", _Values.construct_scalar)


def read_yaml(path: Path, max_bytes: int, repair: Callable[[str], str] = str) -> Any:
    """Read a YAML file, or raise InputError. `repair` first converts a dialect's text to YAML."""
    content, yaml = read_whole(path, max_bytes, "this YAML file"), YAML(typ="safe", pure=True)
    yaml.Constructor = _Values
    yaml.composer.warn_double_anchors = False  # YAML allows them
    try:
        text, _ = webencodings.decode(content, "utf-8", "strict")
        return yaml.load(repair(text).replace("\N{NO-BREAK SPACE}", " "))  # as from a web page
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as that") from error
    except RecursionError:
        raise InputError(f"{path}: not valid YAML: {_TOO_DEEP}") from None
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError) as error:
        raise InputError(f"{path}: not valid YAML: {_problem(error)}") from None


def _expanded_size(node: Node, depth: int, sizes: dict[tuple[int, int], int]) -> int:
    """Return a node's size with aliases expanded, since a few can stand for billions of values."""
    if not depth:
        raise ValueError(_TOO_DEEP)
    if isinstance(node, ScalarNode):
        return _PER_VALUE + len(node.value)
    if (key := (id(node), depth)) not in sizes:
        pairs = isinstance(node, MappingNode)
        inner = [part for pair in node.value for part in pair] if pairs else node.value
        sizes[key] = _PER_VALUE + sum(_expanded_size(n, depth - 1, sizes) for n in inner)
    if sizes[key] > MAX_EXPANDED:
        raise ValueError(f"its aliases expand to over {MAX_EXPANDED:,} characters")
    return sizes[key]


def _problem(error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    problem = (getattr(error, "problem", None) or str(error)).partition("\n")[0]
    problem = without_passwords(problem.partition(" with value ")[0])[:200]
    hint = "; indent with spaces" * ("'\\t'" in problem)
    return f"line {mark.line + 1}: {problem}{hint}" if mark else problem


def beside_file(path: Path, info: ValidationInfo) -> Path:
    """Resolve a path in a settings file against that file's folder."""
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


def read_settings(model: type[Model], path: Path) -> Model:
    """Read a YAML file as `model`. Relative paths in it start from the file's folder."""
    content = read_yaml(path, MAX_BYTES)
    return check_settings(model, content or {}, str(path), path.absolute().parent)


def check_settings(model: type[Model], content: Any, origin: str, folder: Path = Path()) -> Model:
    """Validate `content` as `model`, or raise an InputError that starts with `origin`.

    Relative paths in it are resolved against `folder`.
    """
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
