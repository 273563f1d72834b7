import socket
import threading
from fractions import Fraction
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame
from gaze_dynamics.io.media.video import VideoReader, VideoWriter, is_live
from support.recordings import shade, write_video

NOISE = list(np.random.default_rng(0).integers(0, 256, (50, 48, 64, 3), np.uint8))


def read(path, **options):
    warnings = []
    with VideoReader(path, warnings.append, **options) as reader:
        return list(reader), warnings


def milliseconds(frames):
    return [round(frame.stamp / 1e6) for frame in frames]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts", "h264"])
def test_frames_come_in_order_from_zero(tmp_path, suffix):
    frames, warnings = read(
        write_video(tmp_path / f"a.{suffix}", [shade(8 * n) for n in range(30)])
    )
    assert milliseconds(frames) == [40 * n for n in range(30)]
    assert [frame.pixels.mean() for frame in frames] == pytest.approx(range(0, 240, 8), abs=4)
    assert not warnings


def test_a_variable_rate_keeps_its_times(tmp_path):
    path = write_video(tmp_path / "a.mkv", NOISE[:5], [7.0, 7.02, 7.1, 7.13, 7.25])
    frames, warnings = read(path)
    assert milliseconds(frames) == [0, 20, 100, 130, 250] and not warnings


@pytest.mark.skipif(
    not hasattr(av.VideoStream, "set_display_matrix"), reason="this PyAV cannot write a matrix"
)
@pytest.mark.parametrize(
    "matrix",
    [m for x in (1, -1) for y in (1, -1) for m in ((x, 0, 0, y), (0, x, y, 0))],
    ids=str,
)
def test_each_of_the_eight_display_matrices_is_applied(tmp_path, matrix):
    stored = shade(0)
    stored[8:16, 48:56] = 255  # 20 right of the middle, and 12 above it
    (frame,), _ = read(write_video(tmp_path / "a.mp4", [stored], display_matrix=matrix))
    a, b, c, d = matrix  # ISO 14496-12 shows (p, q) at (ap + cq, bp + dq)
    assert frame.pixels.shape[:2] == ((48, 64) if a else (64, 48))
    spot = np.argwhere(frame.pixels[..., 0] > 128).mean(axis=0) + 0.5
    down, right = spot - np.divide(frame.pixels.shape[:2], 2)
    assert (right, down) == pytest.approx((20 * a - 12 * c, 20 * b - 12 * d), abs=0.5)


@pytest.mark.parametrize(
    ("suffix", "aspect", "width"),
    [("mp4", "3/2", 96), ("mkv", "3/4", 48), ("h264", "2", 128), ("mp4", "51/50", 64)],
)
def test_pixels_come_square(tmp_path, suffix, aspect, width):
    path = write_video(tmp_path / f"a.{suffix}", NOISE[:2], pixel_aspect=Fraction(aspect))
    assert read(path)[0][0].pixels.shape == (48, width, 3)


def test_an_absurd_pixel_aspect_is_refused(tmp_path):
    with pytest.raises(InputError, match="sample aspect ratio, 8"):
        read(write_video(tmp_path / "a.mp4", NOISE[:2], pixel_aspect=Fraction(8)))


@pytest.mark.parametrize(
    ("container", "codec", "pixels"),
    [
        ("mjpeg", "mjpeg", "yuvj420p"),
        ("mpjpeg", "mjpeg", "yuvj420p"),
        ("image2pipe", "png", "rgb24"),
    ],
)
def test_a_raw_stream_that_states_no_rate_needs_one(tmp_path, container, codec, pixels):
    path = write_video(tmp_path / "a.raw_", NOISE[:4], format=container, codec=codec, pixels=pixels)
    with pytest.raises(InputError, match=r"states no frame rate.*frame_rate_hz.*--frame-rate"):
        read(path)
    frames, _ = read(path, raw_rate_hz=20)
    assert milliseconds(frames) == [0, 50, 100, 150]


def test_a_given_rate_overrules_a_raw_streams_own_but_not_a_containers(tmp_path):
    frames, warnings = read(write_video(tmp_path / "a.h264", NOISE[:3]), raw_rate_hz=10)
    assert milliseconds(frames) == [0, 100, 200]
    assert warnings[0].endswith("states 25 Hz, and is read at 10 Hz")
    frames, warnings = read(write_video(tmp_path / "a.mp4", NOISE[:3]), raw_rate_hz=10)
    assert milliseconds(frames) == [0, 40, 80] and not warnings


def test_a_live_stream_without_a_rate_is_stamped_on_arrival(monkeypatch):
    monkeypatch.setattr("gaze_dynamics.io.media.video.monotonic_ns", count(5, 70_000_000).__next__)
    with socket.create_server(("127.0.0.1", 0)) as server:

        def send():
            with server.accept()[0] as client:
                client.sendall(b"".join(cv2.imencode(".jpg", p)[1].tobytes() for p in NOISE[:4]))

        threading.Thread(target=send, daemon=True).start()
        frames, _ = read(f"tcp://127.0.0.1:{server.getsockname()[1]}")
    assert milliseconds(frames) == [0, 70, 140, 210]


def test_sixteen_bit_grey_is_scaled_to_the_range_in_use(tmp_path):
    ramp = np.tile(np.linspace(0, 1023, 64).astype(np.uint16), (48, 1))
    (frame,), _ = read(write_video(tmp_path / "a.mkv", [ramp], codec="ffv1", pixels="gray16le"))
    assert frame.pixels.shape == (48, 64)
    assert frame.pixels[0] == pytest.approx(np.linspace(0, 255, 64), abs=1)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_a_cut_file_gives_what_is_left_and_says_so(tmp_path, capfd, suffix):
    path = write_video(tmp_path / f"a.{suffix}", NOISE)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames, warnings = read(path)
    assert 10 < len(frames) < 30
    assert any("cut short" in warning and "of 2.00 s" in warning for warning in warnings)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts"])
def test_damage_in_the_middle_is_never_silent(tmp_path, capfd, suffix):
    path = write_video(tmp_path / f"a.{suffix}", NOISE)
    content = bytearray(path.read_bytes())
    start, size = len(content) // 2, len(content) // 10
    content[start : start + size] = bytes(size)
    path.write_bytes(content)
    frames, warnings = read(path)
    assert len(frames) > 10 and warnings
    assert capfd.readouterr().err == ""


def test_what_is_not_a_video_is_refused(tmp_path):
    (tmp_path / "a.mp4").write_text("hello")
    with av.open(str(tmp_path / "a.wav"), "w") as sound:
        sound.add_stream("pcm_s16le", rate=8000)
        sound.start_encoding()
    for name, cause in ("a.mp4", "Invalid data"), ("b.mp4", "No such"), ("a.wav", "no video"):
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read(tmp_path / name)


def test_a_tag_that_is_not_utf8_does_no_harm(tmp_path):
    path = write_video(tmp_path / "a.avi", NOISE[:2])
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"\xe9\xff\xe9\xff"))
    assert len(read(path)[0]) == 2


def test_a_colon_in_a_file_name_is_no_protocol(tmp_path, monkeypatch):
    write_video(tmp_path / "drive10:30.mp4", NOISE[:2])
    monkeypatch.chdir(tmp_path)
    assert len(read("drive10:30.mp4")[0]) == 2


def test_a_stream_that_sends_nothing_says_how_long_it_was_waited_for(monkeypatch):
    monkeypatch.setattr("gaze_dynamics.io.media.video.LIVE_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=r"no data for 0\.2 s"):
            VideoReader(url)


def test_devices_and_streams_are_live():
    assert all(map(is_live, ("0", "/dev/video2", "rtsp://127.0.0.1/cabin")))
    assert not any(map(is_live, ("drive.mp4", Path("0"))))


def test_a_written_video_keeps_timing_through_jumps_and_size_changes(tmp_path):
    stamps = [round(t * 1e9) for t in (100, 100.05, 100.2, 3, 3.1, 9e8)]
    frames = [Frame(stamp=stamp, pixels=shade(200, (45 + n, 63))) for n, stamp in enumerate(stamps)]
    writer = VideoWriter(tmp_path / "a.mp4", frames[0])
    for frame in frames:
        writer.add(frame)
    writer.close()
    written, _ = read(tmp_path / "a.mp4")
    assert milliseconds(written) == [0, 50, 200, 233, 333, 367]
    assert written[-1].pixels[:, 4:-4].mean() == pytest.approx(200, abs=4)  # between the bars


@pytest.mark.parametrize("suffix", [".bmp", ".png", ".JPG"])
def test_one_picture_needs_no_rate(tmp_path, suffix):
    path = tmp_path / f"still{suffix}"
    cv2.imwrite(str(path), NOISE[0])
    frames, _ = read(path)
    assert milliseconds(frames) == [0]
