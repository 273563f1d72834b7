"""The graph of stages and topics, written once and read by all three runners."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from gaze_dynamics.core import records
from gaze_dynamics.io.sensors import SENSOR_TYPES
from gaze_dynamics.pipeline.config import EYE, ROAD, Config
from gaze_dynamics.pipeline.sensors import Autoware, Sensor

_AUTOWARE_REPORTS = ("velocity_status", "steering_status", "turn_indicators_status", "control_mode")


@dataclass(frozen=True)
class Topic:
    name: str
    record: type[records.Record]
    optional: bool = field(default=False, compare=False)  # its silence is no fault
    latched: bool = field(default=False, compare=False)  # late subscribers get the last message
    sensor: bool = field(default=False, compare=False)  # others stamp it: it passes an InputClock
    time_offset_s: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class NodeSpec:
    """One stage's place in the graph. Each output has a record type of its own."""

    kind: str  # names the executable, and the stage's block in the settings
    inputs: tuple[Topic, ...]
    outputs: tuple[Topic, ...]
    camera: str = ""  # a key of `Config.videos`

    @property
    def name(self) -> str:
        return f"{self.camera}_{self.kind}" if self.kind == "face" else self.kind


DRIVER_FACE = Topic("driver/face", records.Face)
GAZE_ZONE = Topic("driver/gaze_zone", records.GazeZone)
GAZE_SAMPLE = Topic("driver/gaze_sample", records.GazeSample)
GLANCE = Topic("driver/glance", records.Glance)
GAZE_DYNAMICS = Topic("driver/gaze_dynamics", records.GazeDynamics)
MANEUVER = Topic("driver/maneuver", records.Maneuver)
PUPIL = Topic("eye/pupil", records.Pupil)
PUPIL_SAMPLE = Topic("eye/gaze_sample", records.GazeSample)
EYE_EVENT = Topic("driver/eye_event", records.EyeEvent)
SECONDARY_TASK = Topic("driver/secondary_task", records.SecondaryTask)
DRIVER_STATE = Topic("driver/state", records.DriverState)
TAKEOVER_READINESS = Topic("driver/takeover_readiness", records.TakeoverReadiness, latched=True)
VEHICLE_STATE = Topic("vehicle/state", records.VehicleState, optional=True)
SURROUNDINGS = Topic("vehicle/surroundings", records.Surroundings, optional=True)
LANE = Topic("vehicle/lane", records.LaneState, optional=True)
STATIC_TRANSFORMS = Topic("/tf_static", records.StaticTransforms, optional=True, latched=True)
TRANSFORMS = Topic("/tf", records.Transforms, optional=True)
OVERLAY_TOPIC = "driver/overlay"  # pictures that we draw, and never read


def is_foreign(topic: Topic) -> bool:
    """Whether another package's node publishes it."""
    return topic.sensor or topic.record in SENSOR_TYPES


def sensor_topic(name: str, record: type[records.Record], sensor: Sensor) -> Topic:
    return Topic(name, record, sensor=True, time_offset_s=sensor.time_offset_s)


def image_topic(config: Config, camera: str) -> Topic:
    video = config.videos[camera]
    return sensor_topic(video.topic or f"{camera}/image_raw", records.Frame, video)


def intrinsics_topic(image: Topic) -> Topic:
    """By ROS convention `camera_info` is the raw image topic's sibling."""
    namespace, slash, _ = image.name.removesuffix("/compressed").rpartition("/")
    return Topic(f"{namespace}{slash}camera_info", records.Intrinsics, optional=True)


def face_topic(camera: str) -> Topic:
    return Topic(f"{camera}/face", records.Face)


def gaze_topic(config: Config) -> Topic:
    """The gaze that eye events are found in: the finest there is."""
    if tracker := config.eye_tracker:
        return sensor_topic(tracker.topic, records.GazeSample, tracker)
    return PUPIL_SAMPLE if config.eye_camera else GAZE_SAMPLE


def report_topics(autoware: Autoware) -> tuple[Topic, ...]:
    names = (f"{autoware.status_namespace}/{report}" for report in _AUTOWARE_REPORTS)
    return tuple(sensor_topic(name, records.VehicleReport, autoware) for name in names)


def build_graph(config: Config) -> list[NodeSpec]:
    """Every stage, each after those that feed it. A sensor that is not set has no stage."""
    faces = tuple(map(face_topic, config.cameras))
    context = VEHICLE_STATE, SURROUNDINGS, LANE
    # With several cameras the driver's state hears each, so that it can name one that dies.
    watched = [DRIVER_FACE, GAZE_DYNAMICS, MANEUVER, SECONDARY_TASK, *(faces if faces[1:] else ())]
    watched += (gaze_topic(config),) if config.eye_sensor else ()
    return [
        *_context_nodes(config),
        *(
            NodeSpec("face", _camera_topics(config, camera), (face_topic(camera),), camera)
            for camera in config.cameras
        ),
        NodeSpec("perspective_selector", faces, (DRIVER_FACE,)),
        NodeSpec("zone_classifier", (DRIVER_FACE, VEHICLE_STATE), (GAZE_ZONE, GAZE_SAMPLE)),
        NodeSpec("windower", (GAZE_ZONE,), (GLANCE, GAZE_DYNAMICS)),
        NodeSpec("maneuver_predictor", (GAZE_DYNAMICS, *context), (MANEUVER,)),
        *_eye_nodes(config),
        NodeSpec(
            "driver_state",
            (GAZE_ZONE, *(replace(topic, optional=True) for topic in watched), *context),
            (DRIVER_STATE, TAKEOVER_READINESS),
        ),
    ]


def _camera_topics(config: Config, camera: str) -> tuple[Topic, Topic]:
    image = image_topic(config, camera)
    return image, intrinsics_topic(image)


def _eye_nodes(config: Config) -> Iterator[NodeSpec]:
    if config.eye_camera:
        yield NodeSpec("pupil", (image_topic(config, EYE),), (PUPIL, PUPIL_SAMPLE), EYE)
    yield NodeSpec("eye_events", (gaze_topic(config),), (EYE_EVENT,))
    # A glance is known only once it has ended; the zones show the one under way.
    yield NodeSpec("task_classifier", (EYE_EVENT, GLANCE, GAZE_ZONE), (SECONDARY_TASK,))


def _context_nodes(config: Config) -> Iterator[NodeSpec]:
    autoware = config.autoware
    if config.can:
        frames = sensor_topic(config.can.topic, records.CanFrame, config.can)
        yield NodeSpec("vehicle", (frames,), (VEHICLE_STATE,))
    elif autoware:
        yield NodeSpec("vehicle", report_topics(autoware), (VEHICLE_STATE,))
    if config.lidar:
        sweeps = sensor_topic(config.lidar.topic, records.Cloud, config.lidar)
        yield NodeSpec("surroundings", (sweeps, STATIC_TRANSFORMS), (SURROUNDINGS,))
    elif autoware:
        objects = sensor_topic(autoware.objects_topic, records.Objects, autoware)
        yield NodeSpec("surroundings", (objects, STATIC_TRANSFORMS, TRANSFORMS), (SURROUNDINGS,))
    if config.road_camera:
        yield NodeSpec("lane", (*_camera_topics(config, ROAD), VEHICLE_STATE), (LANE,), ROAD)


def downstream(graph: Sequence[NodeSpec], fed: Iterable[Topic]) -> list[NodeSpec]:
    """The stages that a recording reaches when it enters at the topics `fed`."""
    reached, specs = set(fed), []
    for spec in graph:
        if any(topic in reached and not topic.optional for topic in spec.inputs):
            specs.append(spec)
            reached.update(spec.outputs)
    return specs
