"""Puts one recording's labels on its own clock, and reports those that overlap or lie outside."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.io.annotations.clock import FRAME, Extent, likely_clock
from gaze_dynamics.io.annotations.label_map import KEEP, UNSURE
from gaze_dynamics.io.annotations.model import Annotation, AnnotationFile, Annotations, Kind
from gaze_dynamics.io.annotations.open import read_annotations
from gaze_dynamics.io.annotations.ownership import own_rows
from gaze_dynamics.io.study import StudyRecording

_SLACK = SECOND // 4  # a label may outlast the last frame's stamp


class Span(NamedTuple):
    """Covers the stamps from `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str
    moment: int = 0  # of a maneuver


def read_labels(
    recording: StudyRecording,
    extent: Extent,
    kind: Kind,
    warn: Warn,
    read: Callable[[AnnotationFile, Warn], Annotations] = read_annotations,
) -> list[Span]:
    """Return a recording's labels of one kind, in order.

    Only maneuvers may overlap. `read` can be replaced by a reader that caches files.
    """
    rows: list[Annotation] = []
    for source in recording.annotations:
        found = own_rows(read(source, warn), source, recording, warn)
        rows += _placed(found, source, recording, extent, kind, warn)

    def report(what: str, stamps: Sequence[int]) -> None:
        if stamps:
            first = seconds(min(stamps) - extent.start)
            warn(f"{recording.name}: {what}: {len(stamps)}, the first {first:.2f} s from the start")

    if kind == "maneuver":
        return _maneuvers(rows, report)
    if kind != "zone":
        points = [row.start for row in rows if row.start == row.end]
        report(f"{kind} points left out (see `points: until_next`)", points)
    reach = FRAME // 2 * (kind == "zone")  # a point event covers one frame
    spans, disputed = _disjoint(
        Span(
            row.start - reach * (point := row.start == row.end), row.end + reach * point, row.label
        )
        for row in rows
    )
    report(f"overlaps of different {kind} labels, left out", disputed)
    return [span for span in spans if span.label != "unknown"]


def codes_at(
    spans: Sequence[Span], stamps: NDArray[np.int64], codes: Mapping[str, int]
) -> NDArray[np.uint8]:
    """The code of the label at each stamp, or 0."""
    edges = np.array([(span.start, span.end) for span in spans], np.int64).ravel()
    between = np.zeros(len(edges) + 1, np.uint8)
    between[1::2] = [codes[span.label] for span in spans]
    return between[np.searchsorted(edges, stamps, side="right")]


def _placed(
    found: Annotations,
    source: AnnotationFile,
    recording: StudyRecording,
    extent: Extent,
    kind: Kind,
    warn: Warn,
) -> list[Annotation]:
    def tell(problem: str) -> None:
        warn(f"{source.file}: {problem}")

    offset_s = recording.time_offset_s if source.time_offset_s is None else source.time_offset_s
    shift = nanoseconds(offset_s)
    stated = next((row.clock for row in found.rows if row.clock), None)
    clock = source.clock or stated or recording.clock
    if clock == "auto":
        spans = [(row.start + shift, row.end + shift) for row in found.rows]
        clock = likely_clock(spans, extent, tell, found.from_video)
    shift += extent.start * (clock == "start")
    rows = _until_next(found.rows, extent.end - shift) if source.points != "moment" else found.rows
    kept, outside, cut = [], 0, 0
    for held, row in recording.labels.apply(rows, source.kind, tell):
        if held != kind:
            continue
        start, end = row.start + shift, row.end + shift
        moment = None if row.moment is None else row.moment + shift
        if kind == "maneuver" and row.label != KEEP:
            inside = (
                extent.start <= ((start + end) // 2 if moment is None else moment) <= extent.end
            )
        elif inside := extent.touches(start, end):
            within = max(start, extent.start - _SLACK), min(end, extent.end + _SLACK)
            cut += within != (start, end)
            start, end = within
        outside += not inside
        kept += [row._replace(start=start, end=end, moment=moment)] * inside
    if outside or cut:
        tell(
            f"{kind} labels outside the {seconds(extent.end - extent.start):.1f} s of "
            f"{recording.name}: {outside} left out, {cut} cut short; "
            "check `clock` and `time_offset_s`"
        )
    return kept


def _until_next(rows: Sequence[Annotation], last: int) -> list[Annotation]:
    """Each point lasts until the next label of its tier, whatever that maps to."""
    starts: dict[str, list[int]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.start):
        starts[row.tier].append(row.start)
    lasting = []
    for row in rows:
        later = starts[row.tier]
        after = bisect_right(later, row.start)
        end = later[after] if after < len(later) else max(last, row.start)
        lasting.append(row._replace(end=end, moment=row.start) if row.start == row.end else row)
    return lasting


def _disjoint(spans: Iterable[Span]) -> tuple[list[Span], list[int]]:
    """The stretches with just one label, and where each stretch with several begins."""
    changes: dict[int, Counter[str]] = defaultdict(Counter)
    for span in spans:
        changes[span.start][span.label] += 1
        changes[span.end][span.label] -= 1
    agreed: list[Span] = []
    disputed, active = [], Counter[str]()
    for start, end in pairwise(sorted(changes)):
        active += changes[start]
        if len(active) > 1:
            disputed.append(start)
        elif active:
            (label,) = active
            if agreed and (agreed[-1].end, agreed[-1].label) == (start, label):
                start = agreed.pop().start
            agreed.append(Span(start, end, label))
    return agreed, disputed


def _maneuvers(
    rows: Sequence[Annotation], report: Callable[[str, Sequence[int]], None]
) -> list[Span]:
    """Return the maneuvers, each with the moment that is to be forecast.

    A point event inside a maneuver of the same label sets its moment. Without that or a stated
    moment, it is the middle.
    """
    unsure = [row.start for row in rows if row.label == UNSURE]
    report(f"maneuvers still marked `{UNSURE}`, left out", unsure)
    found: list[Span] = []
    latest: dict[str, int] = {}
    repeated, crossed, reached = [], [], None
    for row in sorted(rows, key=lambda row: (row.start, -row.end)):
        if row.label == "unknown":
            continue
        earlier = found[latest[row.label]] if row.label in latest else None
        if earlier and row.start == row.end <= earlier.end:
            found[latest[row.label]] = earlier._replace(moment=row.start)
        elif earlier and row.start < earlier.end:
            repeated.append(row.start)
        else:
            if reached is not None and row.start < reached:
                crossed.append(row.start)
            reached = row.end if reached is None else max(reached, row.end)
            latest[row.label] = len(found)
            moment = (row.start + row.end) // 2 if row.moment is None else row.moment
            found.append(Span(row.start, row.end, row.label, moment))
    report("maneuvers that overlap one of the same label, left out", repeated)
    report("maneuvers that overlap one of another label, kept", crossed)
    return found
