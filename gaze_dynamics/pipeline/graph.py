"""The graph of stages and topics, written once and read by all three runners."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gaze_dynamics.core.records import (
    Face,
    Frame,
    GazeDynamics,
    GazeSample,
    GazeZone,
    Glance,
    Intrinsics,
    Maneuver,
    Record,
    VehicleState,
)
from gaze_dynamics.pipeline.config import Config


@dataclass(frozen=True)
class Topic:
    name: str
    record: type[Record]
    optional: bool = False  # its silence is no fault


@dataclass(frozen=True)
class NodeSpec:
    """One stage's place in the graph. Each output has a record type of its own."""

    kind: str  # names the executable, and the stage's block in the settings
    inputs: tuple[Topic, ...]
    outputs: tuple[Topic, ...]
    camera: str = ""

    @property
    def name(self) -> str:
        return f"{self.camera}_{self.kind}" if self.camera else self.kind


DRIVER_FACE = Topic("driver/face", Face)
GAZE_ZONE = Topic("driver/gaze_zone", GazeZone)
GAZE_SAMPLE = Topic("driver/gaze_sample", GazeSample)
GLANCE = Topic("driver/glance", Glance)
GAZE_DYNAMICS = Topic("driver/gaze_dynamics", GazeDynamics)
MANEUVER = Topic("driver/maneuver", Maneuver)
VEHICLE_STATE = Topic("vehicle/state", VehicleState, optional=True)


def image_topic(config: Config, camera: str) -> Topic:
    return Topic(config.cameras[camera].topic or f"{camera}/image_raw", Frame)


def intrinsics_topic(image: Topic) -> Topic:
    """By ROS convention `camera_info` is the raw image topic's sibling."""
    namespace, slash, _ = image.name.removesuffix("/compressed").rpartition("/")
    return Topic(f"{namespace}{slash}camera_info", Intrinsics, optional=True)


def face_topic(camera: str) -> Topic:
    return Topic(f"{camera}/face", Face)


def build_graph(config: Config) -> list[NodeSpec]:
    """Every stage, each after those that feed it."""
    images = {camera: image_topic(config, camera) for camera in config.cameras}
    return [
        *(
            NodeSpec("face", (image, intrinsics_topic(image)), (face_topic(camera),), camera)
            for camera, image in images.items()
        ),
        NodeSpec("perspective_selector", tuple(map(face_topic, images)), (DRIVER_FACE,)),
        NodeSpec("zone_classifier", (DRIVER_FACE, VEHICLE_STATE), (GAZE_ZONE, GAZE_SAMPLE)),
        NodeSpec("windower", (GAZE_ZONE,), (GLANCE, GAZE_DYNAMICS)),
        NodeSpec("maneuver_predictor", (GAZE_DYNAMICS,), (MANEUVER,)),
    ]


def downstream(graph: Sequence[NodeSpec], fed: Iterable[Topic]) -> list[NodeSpec]:
    """The stages that a recording reaches when it enters at the topics `fed`."""
    reached, specs = set(fed), []
    for spec in graph:
        if any(topic in reached and not topic.optional for topic in spec.inputs):
            specs.append(spec)
            reached.update(spec.outputs)
    return specs
