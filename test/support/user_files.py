"""A small stand-in for each file that the manual names. All but the faces are synthetic."""

import re
import shutil
from functools import cache

import cv2
import numpy as np

from gaze_dynamics.jobs.analyze import analyze
from support.bags import can_frame
from support.cars import photographs, swaying
from support.eye_recordings import write_eye_video
from support.manual import ROOT, blocks
from support.recordings import image, write_bag, write_video
from support.roads import render
from support.studies import write_rows, write_study

_RAV4 = """VERSION ""
BU_: CAR
BO_ 256 WHEEL_SPEEDS: 8 CAR
{wheels}
BO_ 257 STEER_ANGLE_SENSOR: 8 CAR
 SG_ STEER_ANGLE : 0|8@1- (1,0) [0|0] "" CAR
 SG_ STEER_FRACTION : 8|8@1- (0.1,0) [0|0] "" CAR
BO_ 258 BLINKERS_STATE: 8 CAR
 SG_ TURN_SIGNALS : 0|8@1+ (1,0) [0|0] "" CAR
BO_ 259 PCM_CRUISE: 8 CAR
 SG_ CRUISE_ACTIVE : 0|8@1+ (1,0) [0|0] "" CAR
BO_ 260 EPS_STATUS: 8 CAR
 SG_ LKA_STATE : 0|8@1+ (1,0) [0|0] "" CAR
VAL_ 258 TURN_SIGNALS 0 "none" 1 "left" 2 "right" ;
VAL_ 260 LKA_STATE 0 "standby" 1 "active" ;
""".format(
    wheels="\n".join(
        f' SG_ WHEEL_SPEED_{wheel} : {8 * n}|8@1+ (1,0) [0|0] "" CAR'
        for n, wheel in enumerate(("FL", "FR", "RL", "RR"))
    )
)
_CAR = """cameras:
  dash: {source: "%(clip)s", loop: true, mount: {azimuth_deg: 0, elevation_deg: 0}}
  mirror: {source: "%(clip)s", loop: true, mount: {azimuth_deg: -5, elevation_deg: 0}}
"""
_WHEELS = bytes([80] * 4)


class UserFiles:
    def __init__(self, store, face_clip):
        self._store, self._clip = store, face_clip
        video = cv2.VideoCapture(str(face_clip))
        self._faces = [video.read()[1] for _ in range(30)]

    def provide(self, folder, words, shared_data):
        """Put in `folder` each input that these words name. `shared_data` is a function."""
        for before, word in zip(["", *words], words, strict=False):
            if before not in ("--out", "--record"):
                self._write(folder, word.rpartition(":=")[2], shared_data)

    def _write(self, folder, name, shared_data):
        path = folder / name
        match name:
            case "drive.mp4" | "dash.mp4" | "mirror.mp4":
                write_video(path, self._faces)
            case "windshield.mp4" | "road.mp4":
                write_video(path, [render(travelled=n) for n in range(10)])
            case "eye1.mp4":
                write_eye_video(path)
            case "drive_bag":
                self._write_bag(path)
            case "bags/*":
                path.parent.mkdir()
                self._write_bag(path.with_name("monday"))
            case "candump.log" | "drive.log":
                data = _WHEELS.ljust(8, b"\0").hex()
                path.write_text(
                    "".join(f"({n / 25 + 0.01:f}) can0 100#{data}\n" for n in range(30))
                )
            case "toyota.dbc" | "car.dbc":
                path.write_text(_RAV4)
            case "car.yaml" | "own.yaml" | "car/settings.yaml":
                path.parent.mkdir(exist_ok=True)
                path.write_text(_CAR % {"clip": self._clip})
            case "gaze_positions.csv":
                _write_pupil_export(path)
            case "recordings/000":
                _write_pupil_export(path / "gaze_positions.csv")
            case "dlab.yaml":
                path.write_text(_dlab_mapping())
            case "CsvData.txt":
                header = "\t".join(
                    re.findall(r"(?:time|x|y): (\S.*?)\s*(?:#|$)", _dlab_mapping(), re.M)
                )
                rows = (f"00:00:{n / 60:06.3f}\t{500 + n // 20 * 90}\t400" for n in range(120))
                path.write_text("\n".join((header, *rows)))
            case "takeovers.csv":
                write_rows(
                    path, "takeover_s,condition", [(2 + n / 9, "attentive") for n in range(12)]
                )
            case "study.yaml":
                shutil.copytree(self._study(), folder, dirs_exist_ok=True)
            case "parked.mp4":
                _write_parked(path, shared_data())
            case "parked":
                analyze(_write_parked(folder / "parked.mp4", shared_data()), path)

    @cache  # noqa: B019 - there is one of these for the whole run
    def _study(self):
        manifest = write_study(self._store, drivers=2)
        write_video(self._store / "road.mp4", [render(travelled=n) for n in range(10)])
        road = '"recordings": [{"inputs": "road.mp4", "role": "road", "driver": "D0"}, '
        manifest.write_text(manifest.read_text().replace('"recordings": [', road))
        write_rows(
            self._store / "road_labels.csv", "start,end,label,tier", [(0, 0.3, "keep", "maneuver")]
        )
        return self._store

    def _write_bag(self, path):
        messages = []
        for n, face in enumerate(self._faces):
            t = 100 + n / 25
            messages += [
                ("/image_raw", t, image(face, t=t)),
                ("/from_can_bus", t, can_frame(t, _WHEELS)),
            ]
        write_bag(path, messages)


def _dlab_mapping():
    return next(text for text in blocks(ROOT / "docs/eyes.md", "yaml") if "D-Lab" in text)


def _write_pupil_export(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = [(n / 100, 1, 0.3 + n // 50 / 10, 0.5) for n in range(200)]
    write_rows(path, "gaze_timestamp,confidence,norm_pos_x,norm_pos_y", rows)


def _write_parked(path, shared_data):
    """Photographs of a turned head, twice over, and `labels.csv` beside them."""
    looks = [*photographs(shared_data).items()] * 2
    times = np.arange(12 * len(looks)) / 10
    rows = [(f"{n * 1.2:.1f}", f"{(n + 1) * 1.2:.1f}", zone) for n, (zone, _) in enumerate(looks)]
    write_rows(path.with_name("labels.csv"), "start,end,zone", rows)
    frames = [swaying(pixels, n) for _, pixels in looks for n in range(12)]
    return write_video(path, frames, times.tolist())
