"""The graph of stages and topics that some settings call for, and the building of its stages."""

from collections.abc import Iterable, Sequence
from functools import partial

from gaze_dynamics.core.cache_folder import forget_kernels
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.host import limit_opencv_if_ours
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import Builder, Loading, NodeSpec
from gaze_dynamics.pipeline.stages import STAGES
from gaze_dynamics.pipeline.topics import Topic


def build_graph(config: Config) -> list[NodeSpec]:
    """Every node, each after those that feed it. A sensor that is not set has no node."""
    graph = [
        NodeSpec(stage, *wiring) for stage in STAGES.values() for wiring in stage.wiring(config)
    ]
    for index, spec in enumerate(graph):
        for later in graph[index + 1 :]:
            if set(later.outputs) & set(spec.inputs):
                raise ValueError(f"{later.kind} feeds {spec.kind}, so list it earlier in STAGES")
    return graph


def downstream(graph: Sequence[NodeSpec], fed: Iterable[Topic]) -> list[NodeSpec]:
    """The stages that a recording reaches when it enters at the topics `fed`."""
    reached, specs = set(fed), []
    for spec in graph:
        if any(topic in reached and not topic.optional for topic in spec.inputs):
            specs.append(spec)
            reached.update(spec.outputs)
    return specs


def load_stages(specs: Iterable[NodeSpec], config: Config) -> dict[NodeSpec, Builder]:
    """Read and check every file now. Only the builders compile, which can take seconds."""
    limit_opencv_if_ours()
    specs = list(specs)
    peers = {spec.kind for spec in specs}
    builders = {
        spec: spec.declaration.load(getattr(config, spec.kind), Loading(config, spec.camera, peers))
        for spec in specs
    }
    return {spec: partial(_build, builder) for spec, builder in builders.items()}


def _build(builder: Builder) -> Stage:
    """A damaged file of compiled code can fail in any way, and would do so at every start."""
    try:
        return builder()
    except InputError:
        raise
    except Exception:
        forget_kernels()
        return builder()


def build_stages(specs: Iterable[NodeSpec], config: Config) -> dict[NodeSpec, Stage]:
    return {spec: build() for spec, build in load_stages(specs, config).items()}


def build_stage(spec: NodeSpec, config: Config) -> Stage:
    return build_stages([spec], config)[spec]


def for_live_use(config: Config) -> Config:
    """The settings, with the defaults that suit live sensors in place of a recording."""
    return config.changed(
        **{
            name: stage.when_live(getattr(config, name))
            for name, stage in STAGES.items()
            if stage.when_live
        }
    )
