"""A sink that writes an annotated video for each camera."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing

from gaze_dynamics.core.records import Face, Frame, Record
from gaze_dynamics.io.media.video import VideoWriter
from gaze_dynamics.io.results.folder import ResultFolder
from gaze_dynamics.jobs.results.writer import VIDEO_FILE
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.report.overlay import Overlay


def video_file(camera: str) -> str:
    return VIDEO_FILE.format(camera)


class AnnotatedVideos(AbstractContextManager["AnnotatedVideos"]):
    """Draws the results on `frames`, a second read of the recording, with one frame per `Face`.

    Decoding again costs a fraction of the encoding, and avoids storing pictures on disk until Front
    is estimated.
    """

    def __init__(self, folder: ResultFolder, frames: Iterator[Frame]) -> None:
        self._folder = folder
        self._frames = frames
        self._overlay = Overlay()
        self._waiting: Face | None = None  # held until its zone and forecast have arrived
        self._writers: dict[str, VideoWriter] = {}
        self._files = ExitStack()

    def __call__(self, topic: Topic, record: Record) -> None:
        if isinstance(record, Face) and topic != DRIVER_FACE:
            self._write_waiting()
            self._waiting = record
        else:
            self._overlay.add(record)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._files:
            if kind is None:
                self._write_waiting()

    def _write_waiting(self) -> None:
        if face := self._waiting:
            pixels = self._overlay.draw(next(self._frames).pixels, face)
            frame = Frame(stamp=face.stamp, pixels=pixels)
            if face.camera not in self._writers:
                writer = VideoWriter(self._folder.claim(video_file(face.camera)), frame)
                self._writers[face.camera] = self._files.enter_context(closing(writer))
            self._writers[face.camera].add(frame)
