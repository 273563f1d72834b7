"""Holds each camera's last seconds in memory, and cuts a clip from them around each alert."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2

from gaze_dynamics.core.records import DriverState, Frame
from gaze_dynamics.core.stamps import JUMP, SECOND, nanoseconds
from gaze_dynamics.pipeline.clips import ClipSettings

# Each limit is for one camera. At the default settings, the limits on time are reached first.
RING_BYTES, CLIP_BYTES = 32_000_000, 96_000_000
_SHORTEST_STEP = SECOND // 40  # thins a faster camera to about 30 Hz
_JPEG_QUALITY = 85


class Picture(NamedTuple):
    stamp: int
    elapsed: int  # on its camera's `_Stopwatch`
    jpeg: bytes


class Reel:
    """One camera's pictures, in the order of their arrival."""

    def __init__(self) -> None:
        self.pictures: deque[Picture] = deque()
        self.bytes = 0

    def add(self, picture: Picture) -> None:
        self.pictures.append(picture)
        self.bytes += len(picture.jpeg)

    def drop_oldest(self) -> None:
        self.bytes -= len(self.pictures.popleft().jpeg)

    def exceeds(self, length: int, size: int) -> bool:
        return self.bytes > size or self.pictures[-1].elapsed - self.pictures[0].elapsed > length


@dataclass
class Clip:
    """`stamp` is when the alert began. `level` is the highest that it reached, for `reason`."""

    stamp: int
    level: int
    reason: str
    reels: dict[str, Reel] = field(default_factory=lambda: defaultdict(Reel))


class _Stopwatch:
    """The time that a stream has covered. A gap counts as at most `JUMP`, and a jump back as 0."""

    def __init__(self) -> None:
        self.elapsed = 0
        self.stamp: int | None = None

    def advance(self, stamp: int) -> int:
        if self.stamp is not None:
            self.elapsed += min(max(stamp - self.stamp, 0), JUMP)
        self.stamp = stamp
        return self.elapsed


class ClipCutter:
    """Passes each finished clip to `keep`.

    Pictures and states are matched by their order of arrival, and never by stamp. So the clocks may
    differ or jump, and an alert about a dead camera gets the last seconds that the camera filmed.
    """

    def __init__(self, settings: ClipSettings, keep: Callable[[Clip], None]) -> None:
        self._keep = keep
        self._size_px = settings.size_px
        self._before = nanoseconds(settings.before_s)
        self._longest = nanoseconds(settings.longest_s)
        self._after = nanoseconds(settings.after_s)
        self._rings: dict[str, Reel] = defaultdict(Reel)
        self._filmed: dict[str, _Stopwatch] = defaultdict(_Stopwatch)
        self._fresh: set[str] = set()  # the cameras with a picture that no clip has
        self._monitored = _Stopwatch()
        self._clip: Clip | None = None
        self._level = self._began = self._alerted = 0

    def add_frame(self, camera: str, frame: Frame) -> None:
        """Keep a small JPEG of the frame among the camera's last seconds, and in an open clip."""
        filmed, ring = self._filmed[camera], self._rings[camera]
        if filmed.stamp is not None and 0 <= frame.stamp - filmed.stamp < _SHORTEST_STEP:
            return
        picture = Picture(frame.stamp, filmed.advance(frame.stamp), self._compress(frame))
        ring.add(picture)
        while ring.exceeds(self._before, RING_BYTES):
            ring.drop_oldest()
        if self._clip is None:
            self._fresh.add(camera)
            return
        reel = self._clip.reels[camera]
        reel.add(picture)
        # The states may have stopped, and then only this ends the clip.
        if reel.exceeds(self._before + self._longest + JUMP, CLIP_BYTES):
            self.cut()

    def add_state(self, state: DriverState) -> None:
        """Open a clip when the alert begins or rises, and end it when its time is up."""
        now = self._monitored.advance(state.stamp)
        if state.alert > self._level:
            self._rise(state, now)
        if state.alert or self._level:
            self._alerted = now
        self._level = state.alert
        is_over = not state.alert and now - self._alerted >= self._after
        if is_over or now - self._began >= self._longest:
            self.cut()

    def cut(self) -> None:
        """End the open clip, if there is one."""
        clip, self._clip = self._clip, None
        if clip:
            self._keep(clip)

    def _rise(self, state: DriverState, now: int) -> None:
        """A new or higher alert joins the open clip, if that has room for the seconds after it."""
        reason = next(iter(state.reasons), "")
        if self._clip and now + self._after <= self._began + self._longest:
            if state.alert > self._clip.level:
                self._clip.level, self._clip.reason = state.alert, reason
            return
        self.cut()
        self._clip, self._began = Clip(state.stamp, state.alert, reason), now
        for camera, ring in self._rings.items():
            # A dead camera's last seconds are kept once, and not again with every later alert.
            is_recent = abs(state.stamp - (self._filmed[camera].stamp or 0)) <= self._before
            for picture in ring.pictures if is_recent or camera in self._fresh else ():
                self._clip.reels[camera].add(picture)
        self._fresh.clear()

    def _compress(self, frame: Frame) -> bytes:
        pixels = frame.pixels
        height, width = pixels.shape[:2]
        scale = min(self._size_px / max(height, width), 1.0)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        small = cv2.resize(pixels, size)
        return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1].tobytes()
