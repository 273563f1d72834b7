"""Frames from a video file, a V4L2 device or a network stream."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from fractions import Fraction
from pathlib import Path
from time import monotonic_ns
from typing import Any, BinaryIO

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.records.image import MAX_PIXEL_ASPECT, Pixels, square_width
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.media.images import MAX_PIXELS, is_still, to_eight_bits

LIVE_TIMEOUT_S = 5.0
_SHORTFALL_S = 0.25  # containers round their length by a frame or two
_GAP_FRAMES = 10  # at a variable rate, only a longer pause stands out
_JITTER_FRAMES = 0.1
# Some cameras write tags that are not UTF-8. PyAV 19, which needs Python 3.12, accepts them without
# this option.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}
)
# Formats that are sequences of pictures without times. FFmpeg does not flag them as such, and plays
# them at 25 Hz.
_PICTURE_ROWS = ("_pipe", "image2", "image2pipe", "mpjpeg")

_TICKS_PER_SECOND = 90_000
_LONGEST_PAUSE = 60 * SECOND
_STEP_AT_JUMP = SECOND // 30


def is_live(source: Path | str) -> bool:
    """Whether `source` is a device (`/dev/video0`, or just `0`) or a stream's URL."""
    return _device(source) is not None or "://" in str(source)


class VideoReader(AbstractContextManager["VideoReader"]):
    """Iterates once over a video's frames, oriented and stretched as a player would show them.

    Stamps start at 0 and follow the container's times. Damaged frames are skipped, and reported to
    `warn` when the video ends. `options` go to FFmpeg's demuxer, such as a device's `video_size`.
    If they are unknown, `rate` (Hz) is 0 and `duration_s` is None.

    A raw stream has no times. It is stamped by `raw_rate_hz`, or else by the rate that its codec
    states. With neither, a live stream is stamped on arrival, and a file is refused.
    """

    def __init__(
        self,
        source: Path | str,
        warn: Warn = lambda _: None,
        options: Mapping[str, str] | None = None,
        raw_rate_hz: float | None = None,
    ) -> None:
        self._name = str(source)
        self._warn = warn
        self.live = is_live(source)
        device = _device(source)
        try:
            self._container: InputContainer = av.open(
                # An absolute path keeps FFmpeg from reading "10:30.mp4" as a protocol.
                device or str(source if self.live else Path(source).absolute()),
                format="v4l2" if device else None,
                container_options=dict(options or {}),
                timeout=LIVE_TIMEOUT_S if self.live else None,
                **_ANY_TAGS,
            )
        except av.FFmpegError as error:
            raise InputError(f"{source}: cannot be read as a video: {_cause(error)}") from None
        streams = [s for s in self._container.streams.video if s.codec_context is not None]
        if not streams:
            self.close()
            raise InputError(f"{source}: holds no video that can be decoded")
        self._stream: av.VideoStream = streams[0]
        self._stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        self._reformatter = VideoReformatter()
        self._orientation: Orientation | None = None  # known from the first frame
        self._is_avi = self._container.format.name == "avi"
        self.rate = float(self._stream.guessed_rate or 0)
        self._has_times = True
        # One picture has no durations to get wrong, so FFmpeg's rate will do for repeating it.
        one_picture = not self.live and is_still(Path(source))
        if _is_raw(self._container) and (raw_rate_hz or not one_picture):
            self._time_raw_stream(raw_rate_hz)
        self.duration_s = self._stated_duration()
        self._reached_s = 0.0
        self._damaged = 0
        self._gaps = 0
        self._skipped = 0
        self._steady = True  # every interval is a whole number of frames

    def __iter__(self) -> Iterator[Frame]:
        period = round(SECOND / self.rate) if self.rate else 0
        origin, stamp, count = None, -period, 0
        for frame in self._decoded():
            previous, own_time = stamp, self._time(frame)
            if own_time is None:
                stamp += period
            else:
                origin = own_time - (stamp + period) if origin is None else origin
                stamp = own_time - origin
            self._damaged += frame.is_corrupt
            if period:
                self._note_interval((stamp - previous) / period)
            count += 1
            yield Frame(stamp=stamp, pixels=self._pixels(frame))
        if not count:
            raise InputError(f"{self._name}: no frame could be decoded")
        self._report(seconds(stamp + period))

    @property
    def stamps_on_arrival(self) -> bool:
        return not (self._has_times or self.rate)

    def close(self) -> None:
        self._container.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _time_raw_stream(self, given: float | None) -> None:
        # H.263 always names 29.97 Hz, which is the unit of its clock and not its rate.
        codec = self._stream.codec_context
        stated = self.rate if codec.framerate and codec.name != "h263" else 0.0
        self.rate, self._has_times = given or stated, bool(stated) and not given
        if given and stated and abs(given / stated - 1) > 0.01:
            self._warn(f"{self._name}: states {stated:.4g} Hz, and is read at {given:.4g} Hz")
        if not (self.rate or self.live):
            self.close()
            raise InputError(
                f"{self._name}: this raw stream states no frame rate; "
                "set the camera's frame_rate_hz, or pass --frame-rate to analyze, run or calibrate"
            )

    def _stated_duration(self) -> float | None:
        stream, duration = self._stream, self._container.duration
        if not self._has_times:
            return None
        if self._is_avi and stream.frames and stream.time_base:
            # FFmpeg shortens a truncated AVI's duration, but the header has the original length.
            return float(stream.frames * stream.time_base)
        return duration / av.time_base if duration and not self.live else None

    def _decoded(self) -> Iterator[av.VideoFrame]:
        try:
            # Outside AVI, the stated duration is that of the longest stream, sound included.
            for packet in self._container.demux(*[self._stream] * self._is_avi):
                start = packet.dts if self._is_avi else packet.pts
                if start is not None and packet.time_base:
                    end = (start + (packet.duration or 0)) * packet.time_base.numerator
                    self._reached_s = max(self._reached_s, end / packet.time_base.denominator)
                if packet.size and packet.stream_index == self._stream.index:
                    yield from self._decode(packet)
        except av.FFmpegError as error:
            if self.live:
                raise InputError(f"{self._name}: {_cause(error)}") from None
            self._warn(f"{self._name}: unreadable after {self._reached_s:.1f} s: {error.strerror}")
        yield from self._decode(None)

    def _decode(self, packet: Any) -> list[av.VideoFrame]:
        try:
            return self._stream.decode(packet)
        except av.FFmpegError:
            self._damaged += 1
            return []

    def _time(self, frame: av.VideoFrame) -> int | None:
        if not self._has_times:
            return monotonic_ns() if self.stamps_on_arrival else None
        # AVI stores no presentation times, and FFmpeg's guesses are shuffled by B-frames.
        ticks, unit = frame.dts if self._is_avi else frame.pts, self._stream.time_base
        if ticks is None or unit is None:
            return None
        return ticks * unit.numerator * SECOND // unit.denominator

    def _pixels(self, frame: av.VideoFrame) -> Pixels:
        layout = frame.format.name
        if layout != "gray":
            layout = "gray16le" if layout.startswith("gray") else "bgr24"
        width = square_width(frame.width, self._pixel_aspect())
        plain = self._reformatter.reformat(frame, width, frame.height, layout, threads=1)
        if self._orientation is None:
            self._orientation = _display_orientation(frame)
        return self._orientation.apply(to_eight_bits(plain.to_ndarray()))

    def _pixel_aspect(self) -> float:
        """Prefer the container's, as players do. A live codec may know its own only later."""
        stream = self._stream
        aspect = float(stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or 1)
        if not 1 / MAX_PIXEL_ASPECT <= aspect <= MAX_PIXEL_ASPECT:
            raise InputError(f"{self._name}: no camera has its sample aspect ratio, {aspect:.4g}")
        return aspect

    def _note_interval(self, frames: float) -> None:
        self._gaps += frames > _GAP_FRAMES
        self._skipped += max(round(frames) - 1, 0)
        self._steady &= abs(frames - round(frames)) < _JITTER_FRAMES

    def _report(self, length_s: float) -> None:
        stated = self.duration_s or 0.0
        period_s = 1 / self.rate if self.rate else 0.0
        allowed_s = period_s / 2 if self._is_avi else max(_SHORTFALL_S, 2 * period_s)
        if stated - self._reached_s > allowed_s:
            self._warn(f"{self._name}: cut short: {length_s:.2f} s of {stated:.2f} s could be read")
        if self._damaged:
            self._warn(f"{self._name}: damaged frames: {self._damaged}")
        if self._steady and self._skipped:
            self._warn(f"{self._name}: missing frames: {self._skipped}")
        elif self._gaps:
            self._warn(f"{self._name}: gaps of over {_GAP_FRAMES} frames: {self._gaps}")


def _is_raw(container: InputContainer) -> bool:
    flagged = container.format.flags & av.format.Flags.no_timestamps.value
    return bool(flagged) or container.format.name.endswith(_PICTURE_ROWS)


def _display_orientation(frame: av.VideoFrame) -> Orientation:
    """FFmpeg's display matrix multiplies a row of stored coordinates from the right."""
    stated: Any = frame.side_data.get("DISPLAYMATRIX")
    if stated is None:
        return AS_IT_IS
    return Orientation.nearest(
        np.frombuffer(stated, np.int32).reshape(3, 3)[:2, :2].T.astype(float)
    )


def _cause(error: av.FFmpegError) -> str:
    # PyAV ends a wait by asking FFmpeg to exit, which is then the error's text.
    timed_out = isinstance(error, av.error.ExitError)
    return f"no data for {LIVE_TIMEOUT_S:g} s" if timed_out else str(error.strerror)


def _device(source: Path | str) -> str | None:
    name = str(source)
    if isinstance(source, str) and name.isdecimal():
        return f"/dev/video{name}"
    return name if name.startswith(("/dev/video", "/dev/v4l/")) else None


class VideoWriter:
    """Writes BGR frames as an H.264 video that keeps their uneven timing.

    The first frame sets the size, and one of another shape gets black bars. A jump of the clock
    becomes a cut. With 0 `threads`, the encoder uses every core.
    """

    def __init__(self, file: Path | BinaryIO, first: Frame, threads: int = 0) -> None:
        target = str(file.absolute()) if isinstance(file, Path) else file
        self._container = av.open(target, "w", format="mp4")
        self._stream = self._container.add_stream("libx264", options={"preset": "ultrafast"})
        height, width = first.pixels.shape[:2]
        self._size = width + width % 2, height + height % 2  # 4:2:0 needs even sides
        codec = self._stream.codec_context
        codec.width, codec.height = self._size
        codec.thread_count = threads
        self._aspect = width / height
        self._unit = codec.time_base = Fraction(1, _TICKS_PER_SECOND)
        self._stamp = first.stamp
        self._elapsed = 0
        self._ticks = -1

    def add(self, frame: Frame) -> None:
        step, self._stamp = frame.stamp - self._stamp, frame.stamp
        self._elapsed += step if 0 <= step <= _LONGEST_PAUSE else _STEP_AT_JUMP
        self._ticks = max(self._ticks + 1, self._elapsed * _TICKS_PER_SECOND // SECOND)
        planes = cv2.cvtColor(self._fitted(frame.pixels), cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes.astype("uint8", copy=False), format="yuv420p")
        picture.pts, picture.time_base = self._ticks, self._unit
        self._container.mux(self._stream.encode(picture))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode(None))

    def _fitted(self, pixels: Pixels) -> Any:
        (width, height), wider = self._size, pixels.shape[1] / pixels.shape[0] / self._aspect
        across = int(width * max(1 - wider, 0) / 2)
        down = int(height * max(1 - 1 / wider, 0) / 2)
        inner = cv2.resize(pixels, (width - 2 * across, height - 2 * down))
        if not (across or down):
            return inner
        return cv2.copyMakeBorder(inner, down, down, across, across, cv2.BORDER_CONSTANT)
