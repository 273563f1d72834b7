"""How a study describes an annotation file, and what is read from one."""

from typing import Any, Literal, NamedTuple, get_args

from pydantic import model_validator

from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.io.settings import SettingsPath

Kind = Literal["zone", "maneuver", "task", "event"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Clock = Literal["auto", "start", "stamps"]
MAX_ANNOTATIONS = 500_000  # in one file


class LabelColumns(Parameters):
    """The names of the columns in a table of labels that is in no known format."""

    start: str = parameter("start", "When a label begins")
    end: str = parameter("end", "When it ends; without this column, each label is a point")
    label: str = parameter("label", "The label")
    tier: str = parameter("tier", "The tier, if there are any")
    moment: str = parameter("moment", "The moment of a maneuver that is to be forecast")
    recording: str = parameter("recording", "The recording, in a table of several")


class AnnotationFile(Parameters):
    """An annotation file and how to read it. A plain path is short for `{file: PATH}`."""

    file: SettingsPath = parameter(
        ..., "Path; {name} and {driver} stand for the recording's name and driver"
    )
    kind: Kind | None = parameter(None, "What its labels are, where their tier does not say")
    columns: LabelColumns | None = parameter(
        None, "Column names, for a table that is in no known format"
    )
    time_unit: Literal["s", "ms", "us", "ns"] = parameter("s", "Unit of such a table's times")
    clock: Clock | None = parameter(None, "Overrides the recording's clock")
    time_offset_s: float | None = parameter(
        None, "Overrides the recording's time offset", unit="s", low=-4e9, high=4e9
    )
    points: Literal["moment", "until_next"] = parameter("moment", "How long a point event lasts")
    observation: str | None = parameter(
        None, "Which observation of several; unset means the recording's name"
    )
    subject: str | None = parameter(None, "Which BORIS subject of several; unset means the driver")

    @model_validator(mode="before")
    @classmethod
    def _bare_path(cls, content: Any) -> Any:
        return {"file": content} if isinstance(content, str) else content


class Annotation(NamedTuple):
    """One label as the file has it. Times are nanoseconds; a point event ends where it starts."""

    start: int
    end: int
    label: str
    tier: str = ""
    modifier: str = ""
    moment: int | None = None
    observation: str = ""
    subject: str = ""
    clock: str = ""  # where the file states one


class Annotations(NamedTuple):
    rows: list[Annotation]
    from_video: bool  # made in a player, whose times count from the first frame
