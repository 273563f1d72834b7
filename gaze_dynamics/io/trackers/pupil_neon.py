"""Pupil Neon and Pupil Invisible: docs.pupil-labs.com/neon/data-collection/data-format."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.io.trackers.mapped import read_mapped
from gaze_dynamics.io.trackers.samples import Notes, Samples

_TIME = "timestamp [ns]"
ANGLES = (_TIME, "azimuth [deg]", "elevation [deg]")
PIXELS = (_TIME, "gaze x [px]", "gaze y [px]")
SURFACE = (_TIME, *(f"gaze position on surface {axis} [normalized]" for axis in "xy"))
REAL_TIME = ("timestamp_unix_seconds", "x", "y")  # the fields of the API's gaze datum
REAL_TIME_FRAMES = ("scene_frame_timestamp_unix", "gaze_x", "gaze_y")
# In surface sizes from its middle. Toward its horizon, the mapping grows without bound.
_SURFACE_REACH = 5


def read_neon(
    names: tuple[str, ...], path: Path, header: Collection[str], notes: Notes
) -> Iterator[Samples]:
    """`names` is one of the layouts above."""
    time, x, y = names
    columns = Columns(
        time=time,
        time_unit="ns" if time == _TIME else "s",
        x=x,
        y=y,
        unit="deg" if names == ANGLES else "unknown",
        y_points="up" if names == ANGLES else "down",
        valid="worn" if "worn" in header else None,
        blink="blink id" if key_of("blink id") in header else None,
    )
    for samples in read_mapped(path, columns, notes):
        if names == SURFACE:
            far = np.hypot(samples.azimuth + 0.5, samples.elevation + 0.5) > _SURFACE_REACH
            samples.azimuth[far] = np.nan
            notes["samples too far from the surface to count as gaze"] += int(far.sum())
        yield samples
