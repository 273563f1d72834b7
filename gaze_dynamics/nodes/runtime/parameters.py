"""ROS parameters, declared from the definitions that also check the settings file."""

import sys
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters
from gaze_dynamics.core.text import printable
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.pipeline.sensors import EYE, ROAD
from gaze_dynamics.pipeline.stages import STAGES

Group = TypeVar("Group", bound=Parameters)
_ORIGIN = "ROS parameters"
_ALIKE = 0.8  # the similarity at which an unknown name is taken for a typo
# One parameter file may serve several of our nodes, so another stage's names are not typos.
_ALL_OURS = {name for stage in STAGES.values() for name in stage.settings.model_fields}


class SensorParameters(NamedTuple):
    """The settings of sensors that one kind of node also takes as ROS parameters."""

    camera_keys: tuple[str, ...]
    sensors: tuple[str, ...] = ()  # settings blocks, whose keys become parameters named `BLOCK.KEY`
    camera: str = ""  # the camera that the node always reads, if it is fixed
    outside_cameras: tuple[str, ...] = ()  # non-cabin cameras that the `camera` parameter may name


_CAPTURE = "source", "loop", "video_size", "frame_rate_hz", "input_format"
_NOT_STAGES = {
    "camera": SensorParameters(("topic", "camera_info", *_CAPTURE), outside_cameras=(ROAD, EYE)),
    "overlay": SensorParameters(("topic", "time_offset_s")),
}


def sensor_parameters(kind: str) -> SensorParameters:
    if kind in _NOT_STAGES:
        return _NOT_STAGES[kind]
    if kind not in STAGES:
        raise InputError(f"no node {kind!r} among {', '.join([*_NOT_STAGES, *STAGES])}")
    stage = STAGES[kind]
    outside = (stage.camera or stage.optional_camera,)
    return SensorParameters(stage.camera_keys, stage.sensors, stage.camera, outside)


def overridden(node: Node, group: Group, names: Collection[str] | None = None) -> Group:
    """Return `group` with `names` (by default all) overridden by the node's ROS parameters.

    An empty string counts as not set.
    """
    values = {name: getattr(group, name) for name in group.model_fields_set}
    for name, schema in _schemas(group, names).items():
        value = _overrides(node).get(name)
        if value not in (None, ""):
            # ROS reads `source:=0` as a number.
            values[name] = str(value) if schema.get("type") == "string" else value
    return check_settings(type(group), values, _ORIGIN)


def block_overrides(node: Node, block: str) -> dict[str, Any]:
    """The node's values for `block.NAME`, by name."""
    return {
        name.removeprefix(f"{block}."): value
        for name, value in _overrides(node).items()
        if name.startswith(f"{block}.") and value not in (None, "")
    }


def declare(
    node: Node,
    group: Parameters,
    names: Collection[str] | None = None,
    prefix: str = "",
    *,
    tunable: bool = False,
) -> None:
    """Declare the values in use as ROS parameters, which are read-only unless `tunable`."""
    values = group.model_dump(mode="json")
    for name, schema in _schemas(group, names).items():
        value = values[name]
        if value is not None and schema.get("type") == "number":
            value = float(value)
        descriptor = _descriptor(schema)
        descriptor.read_only = not tunable
        descriptor.dynamic_typing = value is None  # the only way to declare one that is unset
        node.declare_parameter(prefix + name, value, descriptor, ignore_override=True)


def check_undeclared(node: Node) -> None:
    """Raise `InputError` for a parameter that looks like a misspelling of one of this node's.

    Other unknown names are only logged, because a launch file passes some parameters to every node.
    """
    unknown = [name for name in _overrides(node) if not node.has_parameter(name)]
    own = list(node.get_parameters_by_prefix(""))
    for name in unknown:
        if name not in _ALL_OURS and (meant := get_close_matches(name, own, 1, _ALIKE)):
            raise InputError(f"{_ORIGIN}: {name}: unknown key; is it {meant[0]}?")
    if unknown:
        node.get_logger().warning(
            printable(f"{_ORIGIN}: ignored, as this node does not take them: {', '.join(unknown)}")
        )


def _overrides(node: Node) -> dict[str, Any]:
    # rclpy has no public way to read overrides without publishing them, and a URL may hold a
    # password.
    return {name: parameter.value for name, parameter in node._parameter_overrides.items()}


def _schemas(group: Parameters, names: Collection[str] | None) -> dict[str, dict[str, Any]]:
    """Each parameter's JSON schema. A nested group can be set only in the settings file."""
    flat = {
        name: schema | schema.get("anyOf", [{}])[0]
        for name, schema in group.model_json_schema()["properties"].items()
        if names is None or name in names
    }
    return {name: schema for name, schema in flat.items() if "$ref" not in schema}


def _descriptor(schema: Mapping[str, Any]) -> ParameterDescriptor:
    unit = f" [{schema['unit']}]" if schema.get("unit") else ""
    descriptor = ParameterDescriptor(
        description=schema.get("description", "") + unit,
        additional_constraints=" or ".join(map(str, schema.get("enum", ()))),
    )
    low, high = schema.get("minimum", -sys.maxsize), schema.get("maximum", sys.maxsize)
    if schema.get("type") == "integer":
        descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
    elif schema.get("type") == "number":
        limits = FloatingPointRange(from_value=float(low), to_value=float(high))
        descriptor.floating_point_range = [limits]
    return descriptor
