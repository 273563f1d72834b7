"""What a stage declares about itself. docs/extending.md shows how to add one."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from gaze_dynamics.core.parameters import Parameters
from gaze_dynamics.core.records import Action, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.io.results.tables import Table
from gaze_dynamics.pipeline.topics import Topic

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

Builder = Callable[[], Stage]


class Wiring(NamedTuple):
    """The topics of one node. Each output has a record type of its own."""

    inputs: tuple[Topic, ...]
    outputs: tuple[Topic, ...]
    camera: str = ""  # the key in `Config.videos` of the camera that feeds it


class Loading(NamedTuple):
    """What a stage's loader is told, besides its own parameters."""

    config: "Config"
    camera: str
    peers: Collection[str]  # the names of all the stages that are loaded with it


class RecordWriter(Protocol):
    def add(self, record: Any) -> None: ...

    def flush(self) -> None: ...

    def close(self) -> None: ...


class Archive(NamedTuple):
    """A binary file among the results, which takes one topic's records in place of a table."""

    file: str
    topic: Callable[["Config"], Topic]
    writer: Callable[[Path], RecordWriter]
    is_empty: Callable[[Any], bool] = lambda record: False  # such a record is left out


class Store(NamedTuple):
    """What a live node keeps on disk. `write` gets each new `snapshot`, in another thread."""

    period_s: float
    snapshot: Callable[[], object]
    write: Callable[[Any], None]


class Reply(NamedTuple):
    """Whether a command has any effect, and what that is or why not."""

    success: bool
    message: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Declaration:
    """All that runners, launch files, results and the reference know about a stage."""

    # The name of its node, of its executable, of its block in the settings and of its module.
    name: str
    settings: type[Parameters]
    # Its page in docs/, which may end in an anchor.
    docs: str
    # A `Wiring` for each node that these settings call for: none if its sensor is not set.
    wiring: Callable[["Config"], Iterable[Wiring]]
    # Reads and checks its files at once. Slow work, such as compiling, is left to the builder.
    load: Callable[[Any, Loading], Builder]
    tables: tuple[Table, ...] = ()
    archives: tuple[Archive, ...] = ()

    # It has a node for each cabin camera, whose name begins with the camera's.
    per_camera: bool = False
    # The camera outside the cabin that it always reads, or one that feeds it if that is set.
    camera: str = ""
    optional_camera: str = ""
    # The keys of its camera, and the blocks of its sensors, that are also its ROS parameters.
    camera_keys: tuple[str, ...] = ()
    sensors: tuple[str, ...] = ()

    # Its answer for one still, with no memory of any other. Without it, stills skip the stage.
    still: Callable[[Any, Any, "Config"], Sequence[Record]] | None = None
    # Adapts its parameters to live sensors.
    when_live: Callable[[Any], Parameters] | None = None
    # Opens its `Store`, given the stage, the settings and a name that no other node has.
    store: Callable[[Any, "Config", str], Store | None] | None = None
    # The stage's `problems` are about the present, so its node's diagnostics show them.
    reports_problems: bool = False
    # The stage has `tune`, so its settings can be changed through ROS parameters while it runs.
    tunable: bool = False
    # The commands that its node offers as services. Each gives the reply, from the stage as it is.
    services: Mapping[Action, Callable[[Any], Reply]] = field(default_factory=dict)
    # Warnings about its settings, to be given once at the start.
    notes: Callable[["Config"], Sequence[str]] = lambda config: ()


@dataclass(frozen=True)
class NodeSpec:
    """One node of the graph: a stage with its topics."""

    declaration: Declaration
    inputs: tuple[Topic, ...]
    outputs: tuple[Topic, ...]
    camera: str = ""

    @property
    def kind(self) -> str:
        return self.declaration.name

    @property
    def name(self) -> str:
        return f"{self.camera}_{self.kind}" if self.declaration.per_camera else self.kind


def built(stage: Stage) -> Builder:
    """The builder of a stage that has nothing to compile."""
    return lambda: stage


def still_of_frame(stage: Any, record: Record, _: "Config") -> Sequence[Record]:
    """The `still` of a stage that reads a camera, and has a method of that name."""
    return (stage.still(record),)
