"""Reads a device, a stream or a file in a thread, and keeps the newest frame."""

import threading
import time
from collections.abc import Callable

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.core.text import public_name
from gaze_dynamics.io.media.video import VideoReader, is_live
from gaze_dynamics.pipeline.sensors import Video

RETRY_S = 0.5
_LONGEST_DELAY = SECOND // 10
_STALE = SECOND
# By default FFmpeg probes a stream for five seconds, and then delivers those old frames.
_STREAM_OPTIONS = {"analyzeduration": "500000", "fflags": "+nobuffer"}


class CaptureClock:
    """Converts a source's own frame times to the node's clock, without the jitter of arrival.

    The offset between the two clocks comes from the frame that arrived with the least delay. A
    stamp never lags its arrival by more than `_LONGEST_DELAY`, which absorbs clock drift and
    handles sources that carry no times. All times are in nanoseconds.
    """

    def __init__(self) -> None:
        self._offset: int | None = None

    def is_stale(self, own_time: int, arrival: int) -> bool:
        """Whether the frame is too old, as buffered frames are after a stream has stalled."""
        return self._offset is not None and arrival - own_time - self._offset > _STALE

    def stamp(self, own_time: int, arrival: int) -> int:
        prompt = arrival - own_time
        known = prompt if self._offset is None else self._offset
        self._offset = min(prompt, max(known, prompt - _LONGEST_DELAY))
        return own_time + self._offset


class Capture:
    """Reads one source in a thread, and reopens it whenever it fails.

    The thread calls `ready` when there is a frame to `take`. Each frame is returned at most once,
    and one that is not taken before the next arrives is counted in `dropped`.
    """

    def __init__(self, camera: Video, now: Callable[[], int], ready: Callable[[], object]) -> None:
        if camera.source is None:
            raise InputError("the camera has no source")
        self.name = public_name(camera.source)
        self.problem = ""
        self.dropped = 0
        self.openings = 0
        self._source = camera.source
        self._options = _options(camera)
        self._raw_rate_hz = camera.frame_rate_hz
        self._live = is_live(camera.source)
        self._once = not (self._live or camera.loop)
        self._now = now
        self._ready = ready
        self._newest: Frame | None = None
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="capture", daemon=True)
        if not self._live:  # fail early on a bad file; a device or stream may appear later
            self._open().close()

    def start(self) -> None:
        if self._thread.ident is None:  # a multi-threaded executor may call this twice
            self._thread.start()

    def take(self) -> Frame | None:
        return self._swap(None)

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(timeout=1.0)  # a read from a dead stream may block for longer

    def _swap(self, frame: Frame | None) -> Frame | None:
        with self._lock:
            waiting, self._newest = self._newest, frame
        return waiting

    def _work(self) -> None:
        while not self._stopping.is_set():
            try:
                self._read()
            except Exception as error:  # retry after any failure of a driver or decoder
                cause = str(error).replace(repr(self._source), "").replace(self._source, "")
                self.problem = f"{self.name}: {cause.strip(': ')}"
            else:
                if not (self._live or self._once):
                    continue
                self.problem = f"{self.name}: ended"
                if self._once:
                    return
            self._stopping.wait(RETRY_S)

    def _open(self) -> VideoReader:
        return VideoReader(self._source, options=self._options, raw_rate_hz=self._raw_rate_hz)

    def _read(self) -> None:
        with self._open() as reader:
            self.openings += 1
            clock, due = CaptureClock(), time.monotonic()
            began, previous = due, 0
            for frame in reader:
                if not self._live:
                    due = began + seconds(frame.stamp)
                if self._stopping.wait(due - time.monotonic()):
                    return
                arrival = self._now()
                # A frame without its own timestamp may have been taken as early as the previous
                # one.
                taken, previous = previous if reader.stamps_on_arrival else frame.stamp, frame.stamp
                if self._live and clock.is_stale(taken, arrival):
                    raise InputError("stalled")  # opening it again empties every buffer
                frame.stamp = clock.stamp(frame.stamp, arrival)
                self.problem = ""
                if self._swap(frame):
                    self.dropped += 1
                else:
                    self._ready()
            if reader.rate:
                self._stopping.wait(due + 1 / reader.rate - time.monotonic())


def _options(camera: Video) -> dict[str, str]:
    if "://" in str(camera.source):
        return _STREAM_OPTIONS
    if not is_live(str(camera.source)):
        return {}
    asked = {
        "video_size": camera.video_size,
        "framerate": camera.frame_rate_hz,
        "input_format": camera.input_format,
    }
    return {name: str(value) for name, value in asked.items() if value}
