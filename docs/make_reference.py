"""Write nodes.md and reference.md from their definitions: python docs/make_reference.py"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from gaze_dynamics.io.messages.sensors import SENSOR_TYPES
from gaze_dynamics.pipeline.clips import ClipSettings
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.sensors import Autoware, Camera, CanBus, EyeTracker, Lidar
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.layout import CabinLayout, Region

DOCS = Path(__file__).parent
EVERY_SENSOR = Config(
    can={"dbc": "car.dbc", "vehicle": "rav4"}, lidar={}, road_camera={}, eye_camera={}
)
NODES = """\
# Nodes and messages

Generated from the graph, `msg/` and `srv/` by `python docs/make_reference.py`.

## Nodes

Topic names are relative. A `camera` node and a `face` node run for each camera; here it is named
`cabin`. Without an eye camera or tracker, `eye_events` takes `driver/gaze_sample`. Each node's
parameters are in the [reference](reference.md). [Running on ROS 2](ros.md) covers
`/diagnostics`, QoS, TF and `overlay`. [Alerts, stops and commands](outputs.md) covers the optional
nodes `sound` and `minimum_risk`.
"""
SETTINGS = """\
# Reference

Generated from the parameter definitions by `python docs/make_reference.py`.

## Settings

One YAML file serves every runner. Its paths are relative to its own folder, and an unknown key
is an error. A stage's settings are also ROS parameters of its [node](nodes.md).
"""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def topics(group: Sequence[Topic], taken: bool = False) -> str:
    def describe(topic: Topic) -> str:
        name = topic.record.__name__
        foreign = [f"`{kind.rpartition('/')[2]}`" for kind in SENSOR_TYPES.get(topic.record, ())]
        if len(foreign) > 2:
            foreign = ["its report"]
        kind = " or ".join(foreign) or f"[`{name}`](#{name.lower()})"
        return f"`{topic.name}` ({kind}{', optional' * (taken and topic.optional)})"

    return "<br>".join(map(describe, group))


def default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if isinstance(field.default, BaseModel):
        return ""
    if isinstance(field.default, dict):
        return ", ".join(f"`{key}`" for key in field.default)
    return "" if field.default is None else f"`{str(field.default).lower()}`"


def fields(model: type[BaseModel], nested: bool) -> Iterator[tuple[str, FieldInfo]]:
    for name, field in model.model_fields.items():
        yield name, field
        for kind in (field.annotation, *get_args(field.annotation)) if nested else ():
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from ((f"{name}.{key}", inner) for key, inner in fields(kind, nested))


def parameters(title: str, model: type[BaseModel]) -> str:
    rows = []
    for name, field in fields(model, nested=model is not Config):
        if isinstance(extra := field.json_schema_extra, dict):
            limits = [
                getattr(m, key) for m in field.metadata for key in ("ge", "le") if hasattr(m, key)
            ]
            meaning = f"{field.description}" + (f" ({extra['source']})" if extra["source"] else "")
            span = " to ".join(f"{limit:g}" for limit in limits)
            rows.append((f"`{name}`", default(field), span, str(extra["unit"]), meaning))
    return f"### {title}\n\n" + table(("Key", "Default", "Range", "Unit", "Meaning"), rows)


def interface(definition: str) -> Iterator[str]:
    """A message's opening comment, its fields and its constants."""
    words, rows, constants = [], [], defaultdict(list)
    for line in filter(None, definition.splitlines()):
        code, _, comment = map(str.strip, line.partition("#"))
        if not code:
            words.append(comment)
            continue
        kind, name = code.split()
        if "=" not in name:
            rows.append((f"`{name}`", f"`{kind}`", comment))
            continue
        name, value = name.split("=")
        prefix = max(filter(name.startswith, re.findall(r"(\w+_)UNKNOWN=0", definition)), key=len)
        remark = f" ({comment})" if comment else ""
        constants[prefix].append(f"{value} `{name.removeprefix(prefix)}`{remark}")
    if words:
        yield "\n".join(words) + "\n"
    yield table(("Field", "Type", "Meaning"), rows)
    if constants:
        values = [(f"`{prefix}*`", ", ".join(names)) for prefix, names in constants.items()]
        yield table(("Constants", "Values"), values)


def node_row(spec: NodeSpec, remark: str = "") -> tuple[str, str, str]:
    name = f"[`{spec.kind}`]({spec.declaration.docs}){remark}"
    return name, topics(spec.inputs, taken=True), topics(spec.outputs)


def nodes_page() -> Iterator[str]:
    yield NODES
    camera = ("`camera`", "a device, file or stream", "`cabin/image_raw`<br>`cabin/camera_info`")
    autoware = [node_row(spec, ", on Autoware") for spec in build_graph(Config(autoware={}))[:2]]
    rows = [camera, *map(node_row, build_graph(EVERY_SENSOR)), *autoware]
    yield table(("Node", "Takes", "Gives"), rows)
    yield "## Messages\n"
    for file in sorted(DOCS.parent.glob("msg/*.msg")):
        yield f"### {file.stem}\n"
        yield from interface(file.read_text(encoding="utf-8"))
    yield "## Services\n"
    for file in sorted(DOCS.parent.glob("srv/*.srv")):
        request, response = file.read_text(encoding="utf-8").split("---")
        yield f"### {file.stem}\n"
        yield from interface(request)
        yield "The answer:\n"
        yield from interface(response)


def settings_page() -> Iterator[str]:
    yield SETTINGS
    yield parameters("Top level", Config)
    yield parameters("`cameras.NAME`", Camera)
    yield (
        "`road_camera` and `eye_camera` take a camera's keys "
        "but `mount`, `mirrored` and `seat_region`.\n"
    )
    sensors = {"eye_tracker": EyeTracker, "can": CanBus, "lidar": Lidar, "autoware": Autoware}
    for key, sensor in sensors.items():
        yield parameters(f"`{key}`", sensor)
    yield parameters("`clips`", ClipSettings)
    for spec in build_graph(EVERY_SENSOR):
        yield parameters(f"`{spec.kind}`", spec.declaration.settings)
    yield "## Other files\n"
    yield parameters("Cabin layout", CabinLayout)
    yield parameters("A zone in the layout", Region)
    yield parameters("Calibration", Calibration)


PAGES = {DOCS / "nodes.md": nodes_page, DOCS / "reference.md": settings_page}

if __name__ == "__main__":
    for page, sections in PAGES.items():
        page.write_text("\n".join(sections()), encoding="utf-8")
