"""`Source`, which reads one sensor's records, and the sources for videos and stills."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import pairwise
from math import inf
from pathlib import Path
from statistics import median_low
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.lens import misfit
from gaze_dynamics.core.records import Frame, Intrinsics
from gaze_dynamics.core.stamps import SECOND, InputClock, seconds
from gaze_dynamics.io.media.images import read_still
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.messages.camera_info import model_on, read_camera_info
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.topics import Topic, image_topic, intrinsics_topic

RATE_SAMPLE = 100


def usual_step_s(stamps: Iterable[int]) -> float:
    return seconds(median_low([b - a for a, b in pairwise(stamps)] or [0]))


class Source(AbstractContextManager["Source"]):
    """One sensor's records, with stamps checked by `clock`, and counts of those dropped.

    It can be iterated once. It yields at least one record, or raises `InputError`.
    """

    kind: str
    topics: tuple[Topic, ...]
    expected: int | None = None  # frames or rows, for a progress bar
    interval_s = 0.0  # the usual time between records; 0 if unknown
    dispensable = False  # if it is unusable, the other inputs go on without it

    def __init__(self, name: str, warn: Warn, offset_s: float = 0.0) -> None:
        self.name = name
        self.clock = InputClock(name, warn, offset_s)
        self.taken = 0
        self.malformed = 0
        self._warn = warn
        self._first_fault = ""

    def __iter__(self) -> Iterator[Fed]:
        raise NotImplementedError

    def __exit__(self, *_: object) -> None:
        pass

    @property
    def duration_s(self) -> float | None:
        return None

    def length_s(self, enough_s: float) -> float:
        """The duration in seconds, or infinity if unknown. Measuring may stop at `enough_s`."""
        return self.duration_s or inf

    @property
    def handled(self) -> int:
        return self.taken + self.malformed + self.clock.late

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "kind": self.kind,
            "records": self.taken,
            "dropped_malformed": self.malformed,
            "dropped_late": self.clock.late,
            "unstamped": self.clock.unstamped,
            "jumps_back": self.clock.jumps,
        }

    def _drop(self, fault: str) -> None:
        self.malformed += 1
        self._first_fault = self._first_fault or fault
        self._warn(fault)


class CameraSource(Source):
    """A camera: its frames, each preceded by its intrinsics if they are new."""

    def __init__(self, name: str, config: Config, camera: str, warn: Warn) -> None:
        settings = config.videos[camera]
        super().__init__(name, warn, settings.time_offset_s)
        self.camera = camera
        image = image_topic(config, camera)
        self.topics = (image, intrinsics_topic(image))
        self._image_topic = image.name  # as it was recorded
        self._intrinsics: Intrinsics | None = None
        if settings.camera_info:
            self._intrinsics = read_camera_info(settings.camera_info, settings.topic).intrinsics()
            if self._intrinsics is None:
                raise InputError(f"{settings.camera_info}: camera_matrix has no focal length")
        self._needed = self._intrinsics if camera in config.mounts else None

    def __iter__(self) -> Iterator[Fed]:
        image, intrinsics = self.topics
        for frame, arrival in self._frames():
            if not self._suits_calibration(frame):
                continue
            stamp = self.clock.admit(frame.stamp, arrival)
            if stamp is None:
                continue
            if self._intrinsics:
                yield (
                    intrinsics,
                    replace(model_on(self._image_topic, self._intrinsics), stamp=stamp),
                )
                self._intrinsics = None
            frame.stamp = stamp
            self.taken += 1
            yield image, frame
        if not self.taken:
            raise InputError(self._first_fault or f"{self.name}: no image could be read")

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"camera": self.camera}

    def _suits_calibration(self, frame: Frame) -> bool:
        """Check the frame's size now. The face stage would do so only after results are begun."""
        if self._needed is None:
            return True
        height, width = frame.pixels.shape[:2]
        if cause := misfit(model_on(self._image_topic, self._needed), width, height):
            if not self.taken and self.kind != "stills":
                raise InputError(f"{self._needed.file}: {cause}")
            self._drop(f"{self._needed.file}: {cause}")
        return not cause

    def _frames(self) -> Iterator[tuple[Frame, int]]:
        """Each frame with its time of arrival, or 0 if there is none."""
        raise NotImplementedError


class VideoSource(CameraSource):
    kind = "video"

    def __init__(self, path: Path, config: Config, camera: str, warn: Warn) -> None:
        super().__init__(str(path), config, camera, warn)
        self._reader = VideoReader(path, warn, raw_rate_hz=config.videos[camera].frame_rate_hz)
        self.interval_s = 1 / self._reader.rate if self._reader.rate else 0.0
        self.expected = round(self.duration_s * self._reader.rate) if self.duration_s else None

    @property
    def duration_s(self) -> float | None:
        return self._reader.duration_s

    def __exit__(self, *_: object) -> None:
        self._reader.close()

    def _frames(self) -> Iterator[tuple[Frame, int]]:
        return ((frame, 0) for frame in self._reader)


class StillsSource(CameraSource):
    """Reads still images. A frame's stamp is its index in seconds, and `frame_id` its name."""

    kind = "stills"

    def __init__(
        self, name: str, paths: Sequence[Path], config: Config, camera: str, warn: Warn
    ) -> None:
        super().__init__(name, config, camera, warn)
        self._paths = paths
        self.expected = len(paths)

    def _frames(self) -> Iterator[tuple[Frame, int]]:
        ambiguous = len({path.name for path in self._paths}) < len(self._paths)
        for index, path in enumerate(self._paths):
            try:
                pixels = read_still(path)
            except InputError as error:
                self._drop(str(error))
                continue
            name = str(path) if ambiguous else path.name
            yield Frame(stamp=index * SECOND, frame_id=name, pixels=pixels), 0
