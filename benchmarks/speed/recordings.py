"""Inputs of any length for the speed benchmarks, made from the public data sets by repeating them.

The eye trackers' exports, the study and the takeovers are synthetic.
"""

import heapq
import json
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, cycle, islice, takewhile
from pathlib import Path
from typing import Any

import av
import cv2
import pandas as pd
from mcap.writer import Writer

from benchmarks.datasets.dreyeve import read_dreyeve
from benchmarks.scorers.surroundings import read_sweeps
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.dynamics.forecast.drives import Drive
from gaze_dynamics.io.bags.definitions import known_store
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.study import read_study
from gaze_dynamics.io.vehicle.can_log import read_can_log
from gaze_dynamics.jobs.studies.analysis import ensure_analyzed

sys.path.append(str(Path(__file__).parents[2] / "test"))
from support.bags import can_frame, cloud, lidar_mount
from support.cars import photographs, swaying
from support.recordings import compressed, write_video
from support.studies import write_rows, write_study

CABIN_CLIP, ROAD_CLIP = "night_drives/P1043123_720.mp4", "road/solidWhiteRight.mp4"
EYE_CLIP = "ibdt/eye_video/s1_r4.avi"
CAN_LOG, DBC = "can/rav4_powertrain.log", "can/toyota_new_mc_pt_fixed.dbc"
START_S = 1_700_000_000
Sent = tuple[float, str, Any]
_STUDY_DRIVERS = 3
_LONG = "-12.345678901234567"
# The header, and the text of sample `i` at 200 Hz that looks at `x`; as wide as real exports.
_EXPORTS: dict[str, tuple[str, Callable[[int, float], str]]] = {
    "Pupil Neon": (
        "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,"
        "blink id,azimuth [deg],elevation [deg]\n",
        lambda i, x: f"{'a' * 36},{'b' * 36},{17 * 10**17 + 5 * 10**6 * i},8.5,6.5,1.0,7,,{x},4\n",
    ),
    "Pupil Core": (
        "gaze_timestamp,confidence,norm_pos_x,norm_pos_y,base_data,gaze_point_3d_x,"
        f"gaze_point_3d_y,gaze_point_3d_z{',other' * 13}\n",
        lambda i, x: f"{i / 200:.6f},0.98,0.5,0.5,1.5-0 1.6-1,{x},4,60{f',{_LONG}' * 13}\n",
    ),
    "Tobii Pro Lab": (
        "Recording timestamp [ms]\tSensor\tEyetracker timestamp [us]\tGaze point X [DACS px]\t"
        "Gaze point Y [DACS px]" + "\tother" * 96 + "\n",
        lambda i, x: f"{5 * i}\tEye Tracker\t{5000 * i}\t{40 * x:.0f}\t314" + "\t2,98" * 96 + "\n",
    ),
    "Tobii Glasses 2": (
        "",
        lambda i, x: (
            f'{{"ts":{5000 * i},"s":0,"gidx":{i},"gp3":[{10 * x:.2f},74.56,669.47]}}\n'
            + f'{{"ts":{5000 * i},"s":0,"ac":[-0.039,-10.146,0.840]}}\n' * 11
        ),
    ),
}


def video(clip: Path, folder: Path, length_s: float) -> Path:
    """The clip's own packets again and again, so that it costs what the clip does to decode."""
    path = folder / clip.name
    with av.open(str(path), "w") as looped:
        stream, start = None, 0
        while True:
            with av.open(str(clip)) as source:
                own = source.streams.video[0]
                stream = stream or looped.add_stream_from_template(own)
                for packet in filter(lambda packet: packet.size, source.demux(own)):
                    packet.pts, packet.dts = start + (packet.pts or 0), start + packet.dts
                    if packet.dts * own.time_base >= length_s:
                        return path
                    packet.stream = stream
                    looped.mux(packet)
                start += own.duration


def stills(data: Path, folder: Path, number: int) -> Path:
    (path := folder / "stills").mkdir()
    for index, still in enumerate(islice(cycle(sorted(data.glob("bioid/images/*"))), number)):
        shutil.copyfile(still, path / f"{index}{still.suffix}")
    return path


def looks(data: Path, folder: Path, frames_each: int) -> tuple[Path, Path]:
    """A film of someone who looks at each zone twice, and its labels."""
    shown = [*photographs(data, series=1).items()] * 2
    frames = [swaying(pixels, n) for _, pixels in shown for n in range(frames_each)]
    each_s = frames_each / 25
    rows = ((n * each_s, (n + 1) * each_s, zone) for n, (zone, _) in enumerate(shown))
    write_rows(folder / "labels.csv", "start,end,zone", rows)
    return write_video(folder / "looks.mp4", frames), folder / "labels.csv"


def drives_end_to_end(dreyeve: Path, number: int | None = None) -> Iterator[Drive]:
    """One at a time, each starting a sample after the one before."""
    start = 0
    for drive in islice(read_dreyeve(dreyeve), number):
        yield replace(drive, stamps=drive.stamps + start)
        start += int(drive.stamps[-1]) + SECOND // 60


def zone_log(dreyeve: Path, folder: Path, length_s: float) -> Path:
    """Zones and speed at 60 Hz."""
    rows = (
        (seconds(stamp), Zone(zone).label, round(speed, 2))
        for drive in drives_end_to_end(dreyeve)
        for stamp, zone, speed in zip(
            drive.stamps.tolist(), drive.zones.tolist(), drive.speeds.tolist(), strict=True
        )
    )
    path = folder / "zone_log.csv"
    write_rows(path, "t,zone,speed_mps", takewhile(lambda row: row[0] < length_s, rows))
    return path


def gaze_log(dreyeve: Path, folder: Path, length_s: float) -> Path:
    """The drivers' gaze at 60 Hz, in pixels."""
    tables = (pd.read_csv(file) for file in sorted(dreyeve.glob("drives/*.csv.gz")))
    points = (point for table in tables for point in table[["x", "y"]].to_numpy().tolist())
    rows = ((round(n / 60, 4), *point) for n, point in enumerate(points))
    path = folder / "gaze_log.csv"
    write_rows(path, "t,x,y", islice(rows, round(60 * length_s)))
    return path


def tracker_export(tracker: str, folder: Path, length_s: float) -> Path:
    """A saccade every 0.3 s."""
    header, row = _EXPORTS[tracker]
    with (path := folder / "export.txt").open("w") as file:
        file.write(header)
        file.writelines(row(i, i // 60 % 7 * 3 + i % 3 / 50) for i in range(round(200 * length_s)))
    return path


def can_log(data: Path, folder: Path, length_s: float) -> Path:
    with (path := folder / "candump.log").open("w") as file:
        for t, identifier, content in takewhile(lambda sent: sent[0] < length_s, _laps(data)):
            file.write(f"({START_S + t:.6f}) can0 {identifier:03X}#{content.hex().upper()}\n")
    return path


def study(folder: Path, recordings: int) -> Path:
    """Already analyzed. Three drivers share the drives, and as many gaze logs."""
    manifest = write_study(folder / "study", drivers=recordings)
    content = json.loads(manifest.read_text())
    for recording in content["recordings"]:
        recording["driver"] = f"D{int(recording['driver'][1:]) % _STUDY_DRIVERS}"
    manifest.write_text(json.dumps(content))
    ensure_analyzed(read_study(manifest))
    return manifest


def takeovers(folder: Path, number: int) -> Path:
    rows = ((1 + n % 97 / 30, ("attentive", "distracted")[n % 2]) for n in range(number))
    write_rows(folder / "takeovers.csv", "takeover_s,condition", rows)
    return folder / "takeovers.csv"


def bag(data: Path, folder: Path, length_s: float) -> Path:
    """A night drive, a road clip, a CAN log and a LIDAR sweep, from four different cars."""
    streams = (
        _sweeps(data / "lidar"),
        ((t, "/can0", can_frame(START_S + t, content, n)) for t, n, content in _laps(data)),
        _film(data / ROAD_CLIP, "/road/image_raw/compressed"),
        _film(data / CABIN_CLIP, "/dms/image_raw/compressed"),
    )
    path = folder / "drive.mcap"
    merged = heapq.merge(*streams, key=lambda sent: sent[0])
    writer, channels = Writer(str(path)), {}
    writer.start("ros2")
    for t, topic, message in takewhile(lambda sent: sent[0] < length_s, merged):
        store = known_store(kind := message.__msgtype__)
        if topic not in channels:
            definition = store.generate_msgdef(kind, ros_version=2)[0].encode()
            schema = writer.register_schema(kind, "ros2msg", definition)
            channels[topic] = writer.register_channel(topic, "cdr", schema)
        arrival = nanoseconds(START_S + t)
        writer.add_message(channels[topic], arrival, store.serialize_cdr(message, kind), arrival)
    writer.finish()
    return path


def _film(path: Path, topic: str) -> Iterator[Sent]:
    with VideoReader(path) as reader:
        pictures = (cv2.imencode(".jpg", frame.pixels)[1] for frame in reader)
        for index, picture in enumerate(cycle(pictures)):
            t = index / reader.rate
            yield t, topic, compressed(picture, START_S + t)


def _laps(data: Path) -> Iterator[tuple[float, int, bytes]]:
    """The CAN log's frames without end: time, identifier and content."""
    frames = list(read_can_log(data / CAN_LOG, print))
    first, lap_s = frames[0].stamp, seconds(frames[-1].stamp - frames[0].stamp)
    for lap in count():
        for frame in frames:
            yield lap * lap_s + seconds(frame.stamp - first), frame.identifier, frame.data


def _sweeps(folder: Path) -> Iterator[Sent]:
    sweep = next(s for s in read_sweeps(folder) if "kitti" in s.name and len(s.points) > 100_000)
    yield 0, "/tf_static", lidar_mount(sweep.mount[0, 3], sweep.mount[2, 3])
    for index in count():
        yield index / 10, "/velodyne_points", cloud(START_S + index / 10, sweep.points)
