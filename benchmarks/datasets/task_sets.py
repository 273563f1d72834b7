"""Public gaze recordings of people at one activity each. docs/models.md describes them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets.dreyeve import drive_files
from benchmarks.datasets.table import read_table
from benchmarks.datasets.tracker_gaze import tracker_gaze
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.core.records.eyes import NO_TASK

CREDIT = (
    "DesktopActivity: Lan, Heit, Scargill and Gorlatova, GazeGraph, SenSys 2020 (no licence "
    "stated; the authors ask for a citation). DR(eye)VE: Alletto et al., CVPR Workshops 2016, in "
    "the copy of Kotseruba and Tsotsos, IV 2024, github.com/ykotseruba/SCOUT (MIT); the original "
    "download has terms of its own."
)
LABELS = (NO_TASK, "reading", "watching", "browsing")  # of the shipped model
DESK_LABELS = {
    "read": "reading",
    "watch": "watching",
    "browse": "browsing",
    "play": "playing",
    "search": "searching",
    "write": "writing",
}
_DESK_RATE = 30
# Three of P8's recordings begin with the second half of P3's, sample for sample in places.
_SAME_PERSON = {"P8": "P3"}


class Activity(NamedTuple):
    person: str
    label: str
    gaze: GazeSample


def read_desk(folder: Path, as_published: bool = False) -> Iterator[Activity]:
    """Seven people, or `as_published` eight, of whom two share recordings."""
    table = read_table(folder / "gaze.csv.gz", subject=str, activity=str, x=float, y=float)
    for (subject, activity), rows in table.groupby(["subject", "activity"]):
        person = subject if as_published else _SAME_PERSON.get(subject, subject)
        gaze = tracker_gaze(np.arange(len(rows)) / _DESK_RATE, rows["x"], rows["y"])
        yield Activity(person, DESK_LABELS.get(activity, activity), gaze)


def read_drives(folder: Path) -> Iterator[Activity]:
    """Gaze in the glasses' own picture, which moves with the head as the desk set's does."""
    for number, driver, path in drive_files(folder):
        rows = read_table(path, t=float, x=float, y=float, event=str)
        if rows.empty:
            raise InputError(f"{folder}: drive {number} has no samples")
        seen = rows["event"].isin(["fixation", "saccade"]).to_numpy()
        points = np.where(seen, [rows["x"], -rows["y"]], np.nan)
        yield Activity(driver, NO_TASK, tracker_gaze(rows["t"].to_numpy(), *points))
