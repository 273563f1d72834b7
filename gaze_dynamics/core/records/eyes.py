"""The pupil, what the eye does, and what that says of the driver's task."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Floats, Record, Stamp, Trait, floats
from gaze_dynamics.core.records.face import EyeState
from gaze_dynamics.core.records.gaze import GazeSource, GazeUnit


@dataclass(slots=True, kw_only=True, eq=False)
class Pupil(Record):
    """An ellipse in pixels; (0, 0) is the middle of the top left pixel."""

    found: bool = False
    x: float = nan
    y: float = nan
    major_axis: float = nan  # full length
    minor_axis: float = nan
    angle: float = nan  # of the major axis, from the image's x axis toward its y axis
    confidence: float = 0.0
    eye: EyeState = EyeState.UNKNOWN  # a black or blinded picture is unknown, not closed


class Movement(Choice):
    UNKNOWN = 0
    FIXATION = 1
    SACCADE = 2
    PURSUIT = 3
    BLINK = 4
    CLOSURE = 5
    LOSS = 6


@dataclass(slots=True, kw_only=True, eq=False)
class EyeEvent(Record):
    """Covers the samples with `start <= t < stamp`. Events follow one another without holes."""

    traits = Trait.SPORADIC

    start: Stamp = Stamp(0)
    event: Movement = Movement.UNKNOWN
    source: GazeSource = GazeSource.UNKNOWN
    unit: GazeUnit = GazeUnit.UNKNOWN
    azimuth_change: float = nan  # from the sample before the event to its last one
    elevation_change: float = nan
    # Its samples, thinned if there are very many; none for a blink, a closure or a loss.
    offsets: Floats = floats(-1)  # seconds from `start`
    azimuth: Floats = floats(-1)
    elevation: Floats = floats(-1)


class TaskBasis(Choice):
    UNKNOWN = 0
    ZONES = 1
    EYE_MOVEMENTS = 2
    HANDS = 3


# Any other label stands for a visual task, whatever a model calls it.
UNKNOWN_TASK, NO_TASK = "unknown", "none"
VISUAL_TASK = "visual_task"  # a task of unknown kind; zones cannot be more specific
HAND_TASK = "hand_at_head"  # such as a phone call


@dataclass(slots=True, kw_only=True, eq=False)
class SecondaryTask(Record):
    """What the driver is doing besides driving, judged over a window that ends at `stamp`.

    `since_control_glance` is in seconds, and is NaN if there was no such glance.
    """

    task: str = UNKNOWN_TASK
    basis: TaskBasis = TaskBasis.UNKNOWN
    labels: tuple[str, ...] = ()  # the model's, whenever it could judge the eye movements
    probabilities: Floats = floats(-1)  # of each label
    control_glances: int = 0  # looks from the task to the road and back, in the window
    since_control_glance: float = nan
