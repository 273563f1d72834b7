"""The sink that writes the results of running nodes, and never stops them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event, Lock, Thread

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.records import Record
from gaze_dynamics.io.results.folder import cannot_write, writing
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.results.clips.shelf import ClipShelf
from gaze_dynamics.jobs.results.clips.sink import AlertClips
from gaze_dynamics.jobs.results.writer import BAG_FILE, ResultBag, Results, files_in, title_of
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.report.warnings import Warnings

SYNC_S = 2.0


class Recorder:
    """Writes the tables, bag and report of `analyze`, and the clips if the settings ask for them.

    `files` are the inputs of `recording`, if one is being played. If the disk fails, the recorder
    calls `alarm` with the cause, sets `failure` and writes no more. It raises only when it closes.
    """

    def __init__(
        self,
        folder: Path,
        config: Config,
        warn: Warnings,
        alarm: Warn,
        *,
        overwrite: bool = False,
        files: Sequence[Path] = (),
        recording: Recording | None = None,
    ) -> None:
        if recording:
            recording.check_output(folder)
        self.results = Results(
            folder,
            title=title_of(files) if files else "Live drive",
            overwrite=overwrite,
            inputs=[*files, *(recording.bag_files if recording else ()), *files_in(config)],
            extra_files=[BAG_FILE],
            warnings=warn,
            config=config,
            recording=recording,
        )
        self.failure: OSError | None = None
        self._config = config
        self._recording = recording
        self._alarm = alarm
        self._bag = ResultBag(self.results.folder, warn)
        self._sinks: list[Sink] = [self.results, self._bag]
        self._lock = Lock()

    @contextmanager
    def opened(self, earlier: Callable[[], Iterable[Path]] = tuple) -> Iterator["Recorder"]:
        """`earlier` gives other folders of results whose clips share the budget, oldest first."""
        results, clips = self.results, self._config.clips
        with ExitStack() as stack:
            stack.enter_context(results)
            stack.enter_context(self._bag)
            stack.callback(self._describe)
            if clips.budget_mb:
                shelf = ClipShelf(results.folder, clips.budget_mb, results.warn, earlier)
                stack.callback(lambda: results.facts.update(clips=list(shelf.listed.values())))
                sink = AlertClips(self._config, shelf.keep, results.warn, not self._recording)
                self._sinks.append(stack.enter_context(sink))
            with self._syncing():
                yield self
            if self.failure:
                raise self.failure
        with writing(results.folder.path):
            results.folder.sync()

    def __call__(self, topic: Topic, record: Record) -> None:
        if self.failure:
            return
        try:
            with self._lock:
                for sink in self._sinks:
                    sink(topic, record)
        except OSError as error:
            self._fail(error)
        except Exception as error:  # a bad message must not stop the monitor
            self.results.warn(f"{topic.name}: a message could not be recorded: {error!r}")

    @contextmanager
    def _syncing(self) -> Iterator[None]:
        """Put everything on the disk every `SYNC_S`, in a thread, as that can outlast a frame."""
        closing = Event()

        def sync() -> None:
            while not (closing.wait(SYNC_S) or self.failure):
                try:
                    with self._lock:
                        self.results.flush()
                        self._bag.flush()
                    self.results.folder.sync()
                except OSError as error:
                    self._fail(error)

        thread = Thread(target=sync, name="sync", daemon=True)
        thread.start()
        try:
            yield
        finally:
            closing.set()
            thread.join()

    def _fail(self, error: OSError) -> None:
        self.failure = error
        cause = cannot_write(self.results.folder.path, error)
        self._alarm(f"{cause}; recording has stopped, and the monitor goes on")

    def _describe(self) -> None:
        recording = self._recording
        self.results.describe(self._config, recording.sources if recording else ())
        self.results.facts["partial"] = bool(recording and recording.partial)
