import socket
from pathlib import Path

import av
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame
from gaze_dynamics.io.video import VideoReader, is_live
from gaze_dynamics.io.video_writer import VideoWriter
from support.recordings import shade, write_video

NOISE = list(np.random.default_rng(0).integers(0, 256, (50, 48, 64, 3), np.uint8))


def read(path):
    warnings = []
    with VideoReader(path, warnings.append) as reader:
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
    not hasattr(av.VideoStream, "set_display_rotation"), reason="this PyAV cannot write a rotation"
)
def test_a_phone_video_is_turned_upright(tmp_path):
    stored = shade(0)
    stored[:, :16] = 255  # the left edge, which a clockwise turn brings to the top
    (frame,), _ = read(write_video(tmp_path / "a.mp4", [stored], rotation=-90))
    assert frame.pixels.shape == (64, 48, 3)
    assert frame.pixels[:12].min() > 200 > frame.pixels[20:].max()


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
    monkeypatch.setattr("gaze_dynamics.io.video.LIVE_TIMEOUT_S", 0.2)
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
    assert written[-1].pixels.mean() == pytest.approx(200, abs=4)
