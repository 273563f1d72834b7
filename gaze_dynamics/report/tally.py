"""What a recording came to, gathered record by record in bounded memory."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import Any

from gaze_dynamics.core.records import (
    DriverState,
    EyeEvent,
    EyeState,
    Face,
    FrontStatus,
    GazeBasis,
    GazeZone,
    Glance,
    Maneuver,
    Pupil,
    Record,
    SecondaryTask,
    TakeoverReadiness,
    Tracking,
    Zone,
)
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.report.eye_events import EventTally
from gaze_dynamics.report.glances import GlanceTally
from gaze_dynamics.report.pupils import PupilTally
from gaze_dynamics.report.saccades import Saccades
from gaze_dynamics.report.scanpath import Scanpath
from gaze_dynamics.report.shares import shares_of
from gaze_dynamics.report.states import StateTally
from gaze_dynamics.report.tasks import TaskTally
from gaze_dynamics.report.timeline import Timeline

MAX_LISTED_ALARMS = 1000
MAX_DRAWN_ALARMS = 50
_SILENCE = 2 * SECOND
_FIRST_WARNINGS = 100
_LAST_WARNINGS = 20  # readers tell what they missed at the end


class Warnings:
    """Call it with a warning. It keeps each once: the first ones, and the last."""

    def __init__(self) -> None:
        self._first: dict[str, None] = {}
        self._last: deque[str] = deque(maxlen=_LAST_WARNINGS)
        self._left_out = 0

    def __call__(self, warning: str) -> None:
        if warning in self._first or len(self._first) < _FIRST_WARNINGS:
            self._first[warning] = None
        elif warning not in self._last:
            self._left_out += len(self._last) == _LAST_WARNINGS
            self._last.append(warning)

    def listed(self) -> list[str]:
        between = [f"{self._left_out} more warnings are not listed"] if self._left_out else []
        return [*self._first, *between, *self._last]


@dataclass
class Alarm:
    label: str
    start: int
    end: int
    position: int  # on the timeline
    glances: list[tuple[float, float, Zone]]  # those that led up to it, for the first few


class Tally:
    """`timed` is false for unrelated stills, whose shares are of pictures and not of time."""

    def __init__(self, timed: bool, config: Config | None = None) -> None:
        self.timeline = Timeline()
        self.alarms: list[Alarm] = []
        self.states = StateTally()
        self.events = EventTally(self.timeline, Saccades(config or Config()))
        self.tasks = TaskTally(self.timeline)
        self.front = FrontStatus.UNKNOWN
        self._pupils = PupilTally()
        self._glances = GlanceTally()
        self._timed = timed
        self._filler: GazeZone | None = None
        self._scanpath = Scanpath()
        self._eyes: dict[str, Counter[Choice]] = defaultdict(Counter)
        self._found: Counter[str] = Counter()
        self._zones: Counter[Choice] = Counter()
        self._bases: Counter[Choice] = Counter()
        self._alarm_counts: Counter[str] = Counter()
        self._alarm: Alarm | None = None

    def add(self, record: Record) -> None:
        """Take what the report shows; ignore the rest."""
        if isinstance(record, Face):
            self._eyes[record.camera][record.eyes] += 1
            self._found[record.camera] += record.tracking != Tracking.UNKNOWN
        elif isinstance(record, GazeZone):
            self._add_zone(record)
        elif isinstance(record, Maneuver):
            self._add_forecast(record)
        elif isinstance(record, DriverState | TakeoverReadiness):
            self._outlast_zones(record.stamp)
            self.states.add(record, self.timeline.position(record.stamp))
        elif isinstance(record, EyeEvent):
            self.events.add(record)
        elif isinstance(record, SecondaryTask):
            self.tasks.add(record)
            self._glances.add_task(record)
        elif isinstance(record, Glance):
            self._glances.add_glance(record)
        elif isinstance(record, Pupil):
            self._pupils.add(record)

    def summary(self) -> dict[str, Any]:
        """Call it once, at the end."""
        timeline = self.timeline
        times = Counter(dict(zip(Zone, timeline.zones.sum(axis=0).tolist(), strict=True)))
        return {
            "duration_s": seconds(timeline.length),
            "cameras": {
                camera: {
                    "frames": eyes.total(),
                    "found_share": round(self._found[camera] / eyes.total(), 4),
                    "eye_shares": shares_of(eyes, EyeState),
                }
                for camera, eyes in self._eyes.items()
            },
            "front": self.front.label,
            "zone_shares": shares_of(times if times.total() else self._zones, Zone),
            "basis_shares": shares_of(self._bases, GazeBasis),
            "glances": self._glances.summary(),
            "alarm_counts": dict(self._alarm_counts),
            "alarms": [
                {"start": seconds(alarm.start), "end": seconds(alarm.end), "label": alarm.label}
                for alarm in self.alarms
            ],
            **self.states.summary(),
            "pupils": self._pupils.summary(),
            "eye_events": self.events.summary(),
            "tasks": self.tasks.summary(),
        }

    def _add_zone(self, sample: GazeZone) -> None:
        self.front = sample.front
        self._zones[sample.zone] += 1
        self._bases[sample.basis] += 1
        if self._timed:
            for stretch in self._scanpath.add(sample):
                self.timeline.add_stretch(stretch)

    def _outlast_zones(self, stamp: int) -> None:
        """A zone log does not report its own silence, but that time belongs on the axis."""
        latest = self._scanpath.latest
        if latest and stamp > latest.stamp + (0 if latest is self._filler else _SILENCE):
            self._filler = GazeZone(stamp=stamp)
            for stretch in self._scanpath.add(self._filler):
                self.timeline.add_stretch(stretch)

    def _add_forecast(self, maneuver: Maneuver) -> None:
        self.timeline.add_forecast(maneuver)
        stamp, alarm = maneuver.stamp, self._alarm
        if not maneuver.alarm:
            self._alarm = None
        elif alarm and alarm.label == maneuver.alarm and stamp >= alarm.end:
            alarm.end = stamp
        else:
            glances = self._scanpath.recent(stamp) if len(self.alarms) < MAX_DRAWN_ALARMS else []
            position = self.timeline.position(stamp)
            self._alarm = Alarm(maneuver.alarm, stamp, stamp, position, glances)
            self._alarm_counts[maneuver.alarm] += 1
            if len(self.alarms) < MAX_LISTED_ALARMS:
                self.alarms.append(self._alarm)
