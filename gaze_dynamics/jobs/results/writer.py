"""The sinks that write the graph's records as tables, summary.json, report.html and a bag."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.core.records.base import Trait
from gaze_dynamics.io.bags.writer import BagWriter
from gaze_dynamics.io.results.folder import Author, ResultFolder, writing
from gaze_dynamics.io.results.tables import TableWriter
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.recording.sources import Source
from gaze_dynamics.jobs.results.span import TIMED_BY_TABLE, RecordingClock, Watched
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import Archive, RecordWriter
from gaze_dynamics.pipeline.stages import ARCHIVES, TABLES
from gaze_dynamics.pipeline.topics import Topic, is_foreign
from gaze_dynamics.report.page import REPORT_FILE, Mark, Report
from gaze_dynamics.report.warnings import Warnings

BAG_FILE = "results.mcap"

CALIBRATION_FILE, VIDEO_FILE = "calibration.yaml", "annotated_{}.mp4"
CLIP_FILE = "alert_{}.mp4"
_FILES = (
    *(table.file for table in TABLES.values()),
    *(archive.file for archive in ARCHIVES),
    REPORT_FILE,
)
ANALYZE = Author(
    ("simulated", "rows", "zone_shares"),
    (*_FILES, BAG_FILE, CALIBRATION_FILE, VIDEO_FILE.format("*"), CLIP_FILE.format("*")),
)
_Keeper = Callable[[Any], None]
_NOTABLE_S = 5
_HARDLY_EVER = 0.05  # a road camera sees a face now and then, too


class ResultBag(AbstractContextManager["ResultBag"]):
    """A sink that writes the graph's outputs to a bag, beside the tables.

    Faces are left out, because their landmarks would fill most of it and identify the driver.
    """

    def __init__(self, folder: ResultFolder, warn: Warn) -> None:
        self._folder = folder
        self._warn = warn
        self._writer: BagWriter | None = None

    def __call__(self, topic: Topic, record: Record) -> None:
        if is_foreign(topic) or Trait.PRIVATE in record.traits:
            return
        if self._writer is None:
            self._writer = BagWriter(self._folder.claim(BAG_FILE))
        try:
            self._writer.add(topic.name, record, topic.latched)
        except InputError:
            self._warn(f"{BAG_FILE} lacks the records whose time does not fit in a ROS stamp")

    def flush(self) -> None:
        if self._writer:
            self._writer.flush()

    def __exit__(self, *_: object) -> None:
        if self._writer:
            self._writer.close()


class Results(AbstractContextManager["Results"]):
    """A sink that writes a folder of results.

    Use it as a context manager and call it with each `(topic, record)`. `summary` is set on exit.
    If an exception ends the block, the rows so far are kept and marked as incomplete.

    Before exit, a job may add to `facts`, which go into the summary, and to `marks`, the maneuvers
    known to have happened. `extra_files` names the files that the job will write through
    `folder.claim`. Files in `inputs` are never changed. `config` gives the cabin layout in which
    the report looks for control glances. With a `recording`, the summary and the report cover only
    the time with cabin input, while the tables hold everything.
    """

    def __init__(
        self,
        out: Path | str,
        *,
        title: str = "Drive",
        simulated: bool = False,
        overwrite: bool = False,
        stills: bool = False,
        inputs: Iterable[Path] = (),
        extra_files: Collection[str] = (),
        warnings: Warnings | None = None,
        config: Config | None = None,
        recording: Recording | None = None,
    ) -> None:
        with writing(Path(out)):
            names = *_FILES, *extra_files
            self.folder = ResultFolder(Path(out), ANALYZE, names, inputs, overwrite)
        self.report = self.folder.path / REPORT_FILE
        self.warn = warnings or Warnings()
        self.facts: dict[str, Any] = {"title": title, "simulated": simulated}
        self.marks: list[Mark] = []
        self.summary: dict[str, Any] = {}
        self._stills = stills
        self._recording = recording
        self._watched: Watched | None = None
        self._sum_up: _Keeper = self._count
        self._latest: dict[type[Record], Record] = {}
        config = config or Config()
        self._report = Report(timed=not stills, config=config)
        self._hold = ExitStack()
        self._files = ExitStack()
        self._tables: dict[type[Record], TableWriter] = {}
        self._archive_writers: list[RecordWriter] = []
        self._keepers: dict[tuple[str, type[Record]], _Keeper] = {}
        self._archives = {archive.topic(config).name: archive for archive in ARCHIVES}
        self._clock = RecordingClock()

    def __enter__(self) -> "Results":
        with writing(self.folder.path), ExitStack() as hold:
            hold.enter_context(self.folder.held())
            self.folder.clear()
            if self._recording and self._recording.may_outlast_cabin:
                self._watched = Watched(self._count, self._recording.padded)
                self._sum_up = self._files.enter_context(closing(self._watched)).add
            self._hold = hold.pop_all()
        return self

    def __call__(self, topic: Topic, record: Record) -> None:
        (self._keepers.get((topic.name, type(record))) or self._start(topic, record))(record)

    def flush(self) -> None:
        """Hand all the rows so far to the operating system."""
        for table in self._tables.values():
            table.flush()
        for archive in self._archive_writers:
            archive.flush()

    def describe(self, config: Config, sources: Sequence[Source] = ()) -> None:
        """Record the settings and each source's counts.

        Call it after the sources have been read.
        """
        for source in sources:
            if source.malformed:
                self.warn(f"{source.name}: dropped as unreadable: {source.malformed}")
            if late := source.clock.late:
                self.warn(f"{source.name}: dropped as repeated or out of order: {late}")
        self.facts.update(
            inputs=[source.describe() for source in sources],
            drive_side=config.drive_side,
            mounts={camera: mount.model_dump() for camera, mount in config.mounts.items()},
        )

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        with writing(self.folder.path), self._hold:
            self._files.close()
            if error and not self._tables:
                self.folder.discard()
            else:
                self._conclude(complete=error is None)
            if isinstance(error, OSError):
                raise error  # such as a full disk; `writing` turns it into a message

    def _start(self, topic: Topic, first: Record) -> _Keeper:
        """Choose how to store a topic's records, when the first one arrives."""
        if archive := self._archives.get(topic.name):
            keeper = self._archive_keeper(archive)
        elif type(first) in TABLES:
            keeper = self._table_keeper(first)
        elif self._stills if isinstance(first, Frame) else not is_foreign(topic):
            keeper = self._keep_latest
        else:
            keeper = _ignore
        self._keepers[topic.name, type(first)] = keeper
        return keeper

    def _table_keeper(self, first: Record) -> _Keeper:
        kind = type(first)
        if kind not in self._tables:
            writer = TableWriter(self.folder.claim(TABLES[kind].file), TABLES[kind], first)
            self._tables[kind] = self._files.enter_context(closing(writer))
        write = self._tables[kind].add

        def keep(record: Record) -> None:
            write(record, self._latest)
            self._sum_up(record)

        if only := TABLES[kind].only:
            return lambda record: keep(record) if only(record) else None
        return keep

    def _count(self, record: Record) -> None:
        self._report.add(record)
        if type(record) in TIMED_BY_TABLE:
            self._clock.add(record)

    def _archive_keeper(self, archive: Archive) -> _Keeper:
        @cache
        def writer() -> RecordWriter:
            opened = archive.writer(self.folder.claim(archive.file))
            self._archive_writers.append(self._files.enter_context(closing(opened)))
            return opened

        def keep(record: Record) -> None:
            if not archive.is_empty(record):
                writer().add(record)
                self._clock.add(record)

        return keep

    def _keep_latest(self, record: Record) -> None:
        """Remember the record, for use in other records' tables and in the report."""
        self._latest[type(record)] = record
        if type(record) in self._report.records:
            self._sum_up(record)

    def _warn_of_cabin(self, cameras: Mapping[str, Any]) -> None:
        if self._watched and (left_out_s := self._watched.left_out_s) > _NOTABLE_S:
            self.warn(
                f"{left_out_s:.0f} s lie before or after the cabin's input; the tables hold that "
                "time, and the summary and the report leave it out"
            )
        for camera, seen in cameras.items():
            if seen["found_share"] < _HARDLY_EVER:
                self.warn(
                    f"cabin camera {camera} shows a face in {seen['found_share']:.0%} of its "
                    "frames; if it films the road, name it as `road_camera` in the settings, or "
                    "give it alone with --as road"
                )

    def _conclude(self, complete: bool) -> None:
        figures = self._report.summary()
        self._warn_of_cabin(figures["cameras"])
        summary = {
            "complete": complete,
            **self.facts,
            "warnings": self.warn.listed(),
            "rows": {TABLES[kind].file: writer.rows for kind, writer in self._tables.items()},
            "clock": self._clock.summary(),
            **figures,
        }
        page = self._report.render(summary, self.marks)
        self.folder.claim(REPORT_FILE).write_text(page, "utf-8", errors="backslashreplace")
        self.summary = self.folder.write_summary(summary)


def _ignore(_: Record) -> None:
    pass


def files_in(config: Config) -> list[Path]:
    """The files that the settings name, which are inputs too."""
    groups = (config, *config.videos.values(), *filter(None, [config.can]))
    return [value for group in groups for _, value in group if isinstance(value, Path)]


def title_of(paths: Sequence[Path | str]) -> str:
    names = ", ".join(Path(path).absolute().name for path in paths[:2])
    return names + (f" and {len(paths) - 2} more" if paths[2:] else "")
