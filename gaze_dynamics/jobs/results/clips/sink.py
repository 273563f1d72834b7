"""The sink that keeps clips. All of its work on pictures is done in two threads of its own."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from queue import Empty, Queue
from threading import Semaphore, Thread

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.records import DriverState, Frame, Record
from gaze_dynamics.jobs.results.clips.cutter import Clip, ClipCutter
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.topics import Topic, image_topic

WAITING_FRAMES = 8  # for each camera
_SILENCE_S = 5.0  # with no input for so long, the open clip is stored
_Job = Callable[[], None]


def filmed_topics(config: Config) -> dict[Topic, str]:
    """The images that clips are made of, with their cameras. There are none unless asked for."""
    cameras = config.cameras if config.clips.budget_mb else ()
    return {image_topic(config, camera): camera for camera in cameras}


class AlertClips(AbstractContextManager["AlertClips"]):
    """Passes each clip to `keep`. If the threads fall behind, a `live` caller's frames are skipped.

    Any other caller waits, so that its clips have every frame.
    """

    def __init__(
        self, config: Config, keep: Callable[[Clip], None], warn: Warn, live: bool
    ) -> None:
        self._cameras = filmed_topics(config)
        self._warn = warn
        self._live = live
        self._room = Semaphore(WAITING_FRAMES * len(self._cameras))
        self._cutting: Queue[_Job | None] = Queue()
        self._storing: Queue[_Job | None] = Queue(1)
        self._cutter = ClipCutter(config.clips, lambda clip: self._storing.put(partial(keep, clip)))
        self._threads = (
            Thread(target=self._work, args=(self._cutting, self._cutter.cut), daemon=True),
            Thread(target=self._work, args=(self._storing, lambda: None), daemon=True),
        )
        for thread in self._threads:
            thread.start()

    def __call__(self, topic: Topic, record: Record) -> None:
        if type(record) is DriverState:
            self._cutting.put(partial(self._cutter.add_state, record))
        elif type(record) is Frame and topic in self._cameras:
            if self._room.acquire(blocking=not self._live):
                self._cutting.put(partial(self._add_frame, self._cameras[topic], record))
            else:
                self._warn("clips may lack some frames, as the computer could not keep up")

    def __exit__(self, *_: object) -> None:
        self._cutting.put(self._cutter.cut)
        for jobs, thread in zip((self._cutting, self._storing), self._threads, strict=True):
            jobs.put(None)
            thread.join()

    def _add_frame(self, camera: str, frame: Frame) -> None:
        self._room.release()
        self._cutter.add_frame(camera, frame)

    def _work(self, jobs: "Queue[_Job | None]", when_idle: _Job) -> None:
        while True:
            try:
                job = jobs.get(timeout=_SILENCE_S)
            except Empty:
                job = when_idle
            if job is None:
                return
            try:
                job()
            except Exception as error:  # one bad picture or clip must not cost the later ones
                self._warn(f"clips: {type(error).__name__}: {error}")
