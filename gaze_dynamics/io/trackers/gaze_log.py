"""The plain gaze log: `t,x_deg,y_deg`, or `t,x,y` in any unit. x is to the right and y is up."""

from collections.abc import Collection, Iterator
from pathlib import Path

from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.io.trackers.mapped import read_mapped
from gaze_dynamics.io.trackers.samples import Notes, Samples

DEGREES = ("t", "x_deg", "y_deg")
ANY_UNIT = ("t", "x", "y")


def read_gaze_log(
    names: tuple[str, ...], path: Path, header: Collection[str], notes: Notes
) -> Iterator[Samples]:
    _, x, y = names
    columns = Columns(
        x=x,
        y=y,
        unit="deg" if names == DEGREES else "unknown",
        confidence="confidence" if "confidence" in header else None,
        eye_opening="eye_opening" if "eye_opening" in header else None,
    )
    return read_mapped(path, columns, notes)
