"""`doctor`: runs every check, in the order in which the faults should be fixed."""

from collections.abc import Iterator, Sequence

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.jobs.doctor.content import check_content, sampled_frames
from gaze_dynamics.jobs.doctor.findings import Finding, Level, fault, ok, skipped
from gaze_dynamics.jobs.doctor.install import check_kernel_cache, check_weights, describe_install
from gaze_dynamics.jobs.doctor.models import check_models
from gaze_dynamics.jobs.doctor.observation import Observation
from gaze_dynamics.jobs.recording.cameras import with_cameras
from gaze_dynamics.jobs.settings import run_settings
from gaze_dynamics.nodes.dds.settings import shares_pictures
from gaze_dynamics.nodes.doctor.cameras import check_cameras
from gaze_dynamics.nodes.doctor.ros_install import check_cv_bridge, check_ros
from gaze_dynamics.nodes.doctor.transport import check_discovery, check_shared_memory
from gaze_dynamics.pipeline.config import Config, Settings
from gaze_dynamics.pipeline.topics import Topic, image_topic

MAX_DURATION_S = 60


def doctor(
    sources: Sequence[str] = (),
    *,
    config: Settings = None,
    namespace: str = "",
    duration_s: float = 3.0,
    patience_s: float = 6.0,
) -> Iterator[Finding]:
    """Check this car's setup and yield the findings. Nothing is downloaded or published.

    `sources` are devices or streams for the cabin cameras. Each sensor has `patience_s` seconds to
    start sending, and is then watched for `duration_s` seconds.
    """
    if not 0 < duration_s <= MAX_DURATION_S:
        raise InputError(f"the duration must be above 0 and at most {MAX_DURATION_S} s")
    yield describe_install()
    yield check_kernel_cache()
    yield (weights := check_weights())
    yield (ros := check_ros())
    has_ros = ros.level is Level.OK
    if has_ros:
        from rclpy import get_rmw_implementation_identifier

        middleware = get_rmw_implementation_identifier()
        yield check_cv_bridge()
        yield check_discovery(middleware)
    try:
        settings = _with_sources(run_settings(config), sources)
    except InputError as error:
        yield fault("settings", str(error), "correct it; docs/reference.md lists every key")
        yield skipped("models, cameras, topics, QoS and DDS", "they need the settings")
        return
    yield ok("settings", f"cameras: {', '.join(settings.videos)}")
    stages, findings = check_models(settings, weights.level is Level.OK)
    yield from findings

    heard: dict[Topic, Observation] = {}
    if has_ros:
        from gaze_dynamics.nodes.doctor.exposure import check_exposure
        from gaze_dynamics.nodes.doctor.topics import check_topics

        yield from check_exposure(settings, patience_s)
        heard, findings = check_topics(settings, namespace, duration_s, patience_s)
        yield from findings
    else:
        yield skipped("topics, QoS and DDS", "they need a working ROS")
    # Do not open a camera whose images already arrive on a topic: it is in use.
    idle = [name for name in settings.videos if image_topic(settings, name) not in heard]
    captured, findings = check_cameras(settings, idle, duration_s, patience_s)
    heard |= captured
    yield from findings
    yield from check_content(settings, stages, heard)
    if has_ros:
        ours = [image_topic(settings, name) for name, v in settings.videos.items() if v.source]
        sizes = [_frame_size(heard.get(topic)) for topic in ours]
        yield from check_shared_memory(middleware, sizes, shares_pictures())


def _frame_size(seen: Observation | None) -> int:
    return max((frame.pixels.nbytes for frame in sampled_frames(seen)), default=0)


def _with_sources(config: Config, sources: Sequence[str]) -> Config:
    config = with_cameras(config, len(sources))
    if len(sources) > len(config.cameras):
        raise InputError(f"more sources than the settings' cameras, {', '.join(config.cameras)}")
    for (name, camera), source in zip(config.cameras.items(), sources, strict=False):
        config = config.with_video(name, camera.model_copy(update={"source": source}))
    return config
