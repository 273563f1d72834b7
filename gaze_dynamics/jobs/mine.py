"""`mine`: finds lane changes and lane keeping, as tables to correct and use as annotations."""

import csv
import io
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gaze_dynamics.context.lane.events import HALF_EVENT, LaneEvent, find_lane_events
from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import GazeZone, LaneState, Side
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.annotations.clock import Extent
from gaze_dynamics.io.annotations.label_map import KEEP, UNSURE
from gaze_dynamics.io.files import refuse_to_replace, write_atomically
from gaze_dynamics.io.results.folder import SUMMARY_FILE, not_ours, read_summary
from gaze_dynamics.io.results.stored import read_lanes
from gaze_dynamics.io.study import STUDY_SUFFIXES, Study, read_study
from gaze_dynamics.io.tables.reader import TABLE_SUFFIXES, opening_lines, possible_headers
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.studies.analysis import ensure_analyzed, log_warning
from gaze_dynamics.jobs.studies.labels import extent_of
from gaze_dynamics.pipeline.stages import TABLES

_LANES, _ZONES = TABLES[LaneState].file, TABLES[GazeZone].file
_LABELS = {Side.LEFT: "left", Side.RIGHT: "right", Side.NEITHER: KEEP, Side.UNKNOWN: UNSURE}
_COLUMNS = "start", "moment", "end", "maneuver", "clock", "note"
Counts = dict[str, int]


def mine(
    source: Path | str,
    out: Path | str,
    *,
    config: Path | str | None = None,
    overwrite: bool = False,
    warn: Warn = log_warning,
) -> dict[Path, Counts]:
    """Write tables of lane changes, and return each table's count of each label.

    `source` is a study, a folder from `analyze`, its lanes.csv, or a road video or bag. `out` is
    the table to write or, for a study, a folder that gets one for each recording. `config` holds
    the settings for a video or bag.
    """
    source, out = Path(source), Path(out)
    is_results = (source / SUMMARY_FILE).is_file()
    is_table = source.suffix.lower() in TABLE_SUFFIXES
    is_study = source.suffix.lower() in STUDY_SUFFIXES
    if config and (is_study or is_results or is_table):
        raise InputError(f"{source}: --config is only for a road video or bag")
    if is_study:
        return dict(_mine_study(read_study(source), out, overwrite, warn))
    lanes = source / _LANES if is_results else source
    if out.resolve() in (source.resolve(), lanes.resolve()):
        raise InputError(f"{out}: that is the input; choose another name")
    _refuse_other_table(out)
    if not overwrite:
        refuse_to_replace(out)
    if not lanes.exists():
        cause = f"no {_LANES}; it was analyzed without a road camera"
        raise InputError(f"{source}: {cause if is_results else 'No such file or directory'}")
    if is_results or is_table:
        return {out: _write_table(lanes, out, source, warn)}
    with tempfile.TemporaryDirectory() as folder:
        for warning in analyze(source, folder, config=config, role="road")["warnings"]:
            warn(warning)
        return {out: _write_table(Path(folder, _LANES), out, source, warn)}


def _mine_study(
    study: Study, out: Path, overwrite: bool, warn: Warn
) -> Iterator[tuple[Path, Counts]]:
    tables = {recording.name: out / f"{recording.name}.csv" for recording in study.recordings}
    inputs = {path.resolve() for recording in study.recordings for path in recording.inputs}
    if clashes := [table for table in tables.values() if table.resolve() in inputs]:
        raise InputError(f"{clashes[0]}: that is an input; choose another folder")
    due = tuple(r for r in study.recordings if overwrite or not tables[r.name].exists())
    for recording in due:
        _refuse_other_table(tables[recording.name])
    if kept := len(tables) - len(due):
        warn(f"{out}: tables kept, as they may hold corrections: {kept}; --overwrite replaces them")
    ensure_analyzed(replace(study, recordings=due), warn)
    filmed = [recording for recording in due if (recording.results / _LANES).exists()]
    if not filmed and not kept:
        raise InputError(f"{study.path}: no recording has a road camera; see `road_camera`")
    for recording in due:
        table = tables[recording.name]
        yield table, _write_table(recording.results / _LANES, table, recording.name, warn)


def _refuse_other_table(table: Path) -> None:
    """Refuse to replace a table that `mine` did not write, such as labels made by hand."""
    if table.is_file() and table.stat().st_size:
        headers = possible_headers(opening_lines(table))
        if not any(set(header) >= set(_COLUMNS) for _, _, header in headers):
            raise not_ours(table)


def _write_table(lanes: Path, out: Path, name: Path | str, warn: Warn) -> Counts:
    seen: Counter[bool] = Counter()

    def states() -> Iterator[LaneState]:
        for state in read_lanes(lanes):
            seen[state.touching != Side.UNKNOWN] += 1
            yield state

    events = find_lane_events(states() if lanes.exists() else ())
    if not seen[True]:
        warn(f"{name}: no lane was seen, so its table is empty")
    elif seen[False] > seen.total() / 10:
        warn(
            f"{name}: no lane in {seen[False] / seen.total():.0%} of frames; add changes made then"
        )
    summary = read_summary(lanes.parent)
    # A study's times count from the first cabin frame, which road-only results do not have.
    if (extent := extent_of(summary)) and extent.start and _ZONES not in summary["rows"]:
        extent = None
    if extent and _ZONES in summary["rows"]:
        inside = [event for event in events if extent.touches(event.start, event.end)]
        if outside := len(events) - len(inside):
            warn(f"{name}: events left out, as they lie outside the cabin's input: {outside}")
        events = inside
    text = io.StringIO()
    csv.writer(text).writerows([_COLUMNS, *(_row(event, extent) for event in events)])
    write_atomically(out, text.getvalue().encode())
    counts = Counter(event.side for event in events)
    return {label: counts[side] for side, label in _LABELS.items()}


def _row(event: LaneEvent, extent: Extent | None) -> Sequence[str]:
    """One table row. Times count from the recording's start if it is known, as in a player."""
    zero, note = extent.start if extent else 0, event.note
    if extent and event.side in (Side.LEFT, Side.RIGHT):
        whole = extent.start + HALF_EVENT <= event.moment <= extent.end - HALF_EVENT
        note = "" if whole else "the recording lacks some of the 20 s around it"
    times = (f"{seconds(stamp - zero):.3f}" for stamp in (event.start, event.moment, event.end))
    return *times, _LABELS[event.side], "start" if extent else "stamps", note
