"""Pixels to zones on a synthetic cabin video. Arguments: DATA [--frames FOLDER]"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import degrees, radians
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from benchmarks.synthetic import rendered_cabin as cabin
from benchmarks.synthetic.rendered_frames import Films
from gaze_dynamics.core.geometry import direction, direction_angles, rotation
from gaze_dynamics.core.records import (
    ControlMode,
    EyeState,
    Face,
    Frame,
    GazeZone,
    Tracking,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.studies.nine_zones import NINE_ZONES, in_nine_zones
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.zones.forest import Method, ZoneForest, fit_forest, zone_features
from training.heads.view import View

# Front is confirmed within the first stretch of road. The car then stands, so Front stays.
CONFIRM_S = 5.0
TRAINING_STEP = 3
NEAR_FRONTAL = radians(60)


@dataclass(frozen=True)
class Video:
    script: cabin.Script
    views: list[View]  # the truth of each frame
    faces: list[Face]

    def scored(self) -> Iterator[tuple[cabin.Moment, View, Face]]:
        frames = zip(self.script.moments, self.views, self.faces, strict=True)
        return (frame for frame in frames if frame[0].zone is not None)


def settings(mount: str | None = None) -> Config:
    camera = {}
    if mount:
        azimuth, elevation = map(degrees, cabin.mount_angles(mount))
        camera["mount"] = {"azimuth_deg": azimuth, "elevation_deg": elevation}
    return Config.model_validate(
        {"cameras": {"cabin": camera}, "zone_classifier": {"confirm_s": CONFIRM_S}}
    )


def stage(kind: str, config: Config) -> Stage:
    return build_stage(next(spec for spec in build_graph(config) if spec.kind == kind), config)


def watch(films: Films, script: cabin.Script, mount: str) -> Video:
    face_stage, faces = stage("face", settings()), []
    for n, pixels in enumerate(films.frames(script, mount)):
        faces += face_stage.step(Frame(stamp=SECOND + n * SECOND // cabin.RATE, pixels=pixels))
    views = cabin.views(script, mount)
    return Video(script, [views[moment.pose] for moment in script.moments], faces)


def selected(video: Video, config: Config) -> Video:
    selector = stage("perspective_selector", config)
    return replace(video, faces=[out for face in video.faces for out in selector.step(face)])


def answers(video: Video, config: Config, forest: ZoneForest | None = None) -> list[Zone]:
    """The zone of each scored frame. The video has been through the selector."""
    classifier, zones = build_zone_classifier(config, forest=forest), []
    for n, (moment, face) in enumerate(zip(video.script.moments, video.faces, strict=True)):
        speed = 20.0 if n < cabin.FIRST_ROAD_FRAMES else 0.0
        classifier.step(
            VehicleState(stamp=face.stamp, speed=speed, control_mode=ControlMode.MANUAL)
        )
        (zone,) = (record.zone for record in classifier.step(face) if isinstance(record, GazeZone))
        if moment.zone is not None:
            zones.append(zone)
    return zones


def untrained(videos: list[Video], config: Config) -> np.ndarray:
    return np.concatenate([answers(selected(video, config), config) for video in videos])


def one_head_out(videos: list[Video], method: Method) -> tuple[np.ndarray, np.ndarray]:
    """The answers of the trees alone, and of the whole classifier. `videos` are sorted by head."""
    trees, whole = [], []
    for head in cabin.HEADS:
        samples = [
            (features, moment.zone, face.frame_id)
            for video in videos
            if video.script.head != head
            for moment, _, face in list(video.scored())[::TRAINING_STEP]
            if moment.zone != Zone.EYES_CLOSED and (features := zone_features(face)) is not None
        ]
        rows, zones, frames = zip(*samples, strict=True)
        forest = fit_forest(np.array(rows), zones, frames[0], method)
        for video in videos:
            if video.script.head == head:
                trees += [forest.vote(face) for _, _, face in video.scored()]
                whole += answers(video, settings(), forest)
    return np.array(trees), np.array(whole)


def without_descriptor(video: Video) -> Video:
    faces = [replace(face, eye_descriptor=0 * face.eye_descriptor) for face in video.faces]
    return replace(video, faces=faces)


def exact(video: Video) -> Video:
    """What a perfect face stage would give."""
    faces = []
    for view, face in zip(video.views, video.faces, strict=True):
        head = view.head_azimuth, view.head_elevation, view.head_roll
        gaze = view.gaze_azimuth, view.gaze_elevation
        face = Face(stamp=face.stamp, camera=face.camera, tracking=Tracking.MESH, quality=1.0)
        face.head_azimuth, face.head_elevation, face.head_roll = head
        face.eyes = EyeState.CLOSED if view.closure else EyeState.OPEN
        if not view.closure:
            face.gaze_azimuth, face.gaze_elevation = gaze
            face.eye_azimuth, face.eye_elevation = direction_angles(
                direction(*gaze) @ rotation(*head)
            )
        faces.append(face)
    return replace(video, faces=faces)


def confusion(truth: np.ndarray, zones: np.ndarray) -> np.ndarray:
    """Shares of each true zone. The last column is for any other answer, and for none."""
    nine = in_nine_zones(zones)
    return np.array(
        [[np.mean(nine[truth == a] == b) for b in (*NINE_ZONES, Zone.UNKNOWN)] for a in NINE_ZONES]
    )


def balanced(truth: np.ndarray, zones: np.ndarray) -> str:
    return f"{confusion(truth, zones).diagonal().mean():.1%}"


def show_confusion(truth: np.ndarray, zones: np.ndarray) -> None:
    print(" " * 18, *(f"{zone.label[:7]:>7}" for zone in NINE_ZONES), "   else")
    for zone, row in zip(NINE_ZONES, confusion(truth, zones), strict=True):
        print(f"  {zone.label:16}", *(f"{share:7.0%}" if share else "      ." for share in row))


def show_angles(videos: list[Video]) -> None:
    frames = [(view, face) for video in videos for _, view, face in video.scored()]
    frames = [(view, face) for view, face in frames if not view.closure]
    meshed = [(view, face) for view, face in frames if face.tracking == Tracking.MESH]
    seen = np.mean([face.eyes == EyeState.OPEN for _, face in frames])
    print(f"  open eyes: a mesh in {len(meshed) / len(frames):.0%}, read as open in {seen:.0%}")
    # Further round the mesh can be wrong by any amount, which would swamp a fitted gain.
    near = [(view, face) for view, face in meshed if abs(view.head_azimuth) < NEAR_FRONTAL]
    for name in ("head_azimuth", "head_elevation", "gaze_azimuth", "gaze_elevation"):
        pairs = np.degrees([(getattr(view, name), getattr(face, name)) for view, face in near])
        true, read = pairs[np.isfinite(pairs[:, 1])].T
        gain, bias = np.polyfit(true, read, 1)
        error = np.abs(read - true).mean()
        print(f"  {name}: gain {gain:.2f}, bias {bias:+.1f}, mean error {error:.1f} degrees")


def report(mount: str, videos: list[Video], trained: bool) -> None:
    frames = [(video.script, moment) for video in videos for moment, _, _ in video.scored()]
    truth = np.array([moment.zone for _, moment in frames])
    zones = untrained(videos, settings())
    print(f"\nSynthetic cabin, {mount}, no training: {balanced(truth, zones)}")
    show_confusion(truth, zones)
    for groups in (
        np.array(["glasses" if script.glasses else "no glasses" for script, _ in frames]),
        np.array([moment.share for _, moment in frames]),
        np.array([f"head {script.head}" for script, _ in frames]),
    ):
        parts = {name: groups == name for name in np.unique(groups)}
        print(" ", ", ".join(f"{k} {balanced(truth[at], zones[at])}" for k, at in parts.items()))
    print(
        f"  with the mount in the settings: {balanced(truth, untrained(videos, settings(mount)))}"
    )
    perfect = untrained([exact(video) for video in videos], settings())
    print(f"  with exact angles in place of the face stage's: {balanced(truth, perfect)}")
    show_angles(videos)
    if trained:
        full = [selected(video, settings()) for video in videos]
        sets = {"with": full, "without": [without_descriptor(video) for video in full]}
        for method, name in product(("paper", "blend"), sets):
            trees, whole = (balanced(truth, part) for part in one_head_out(sets[name], method))
            print(f"  {method}, {name} the descriptor: trees {trees}, whole classifier {whole}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds ict_facekit")
    kept = user_cache_path("gaze_dynamics") / "rendered_cabin"
    parser.add_argument("--frames", type=Path, default=kept, help="where the pictures are kept")
    parser.add_argument("--mounts", nargs="+", choices=cabin.MOUNTS, default=list(cabin.MOUNTS))
    parser.add_argument("--untrained", action="store_true", help="leave the forests out")
    arguments = parser.parse_args()
    try:
        films = Films(arguments.data / "ict_facekit", arguments.frames)
    except FileNotFoundError as error:
        sys.exit(str(error))
    scripts = [cabin.write_script(*person) for person in product(cabin.HEADS, (False, True))]
    for mount in arguments.mounts:
        videos = [watch(films, script, mount) for script in scripts]
        report(mount, videos, trained=not arguments.untrained)


if __name__ == "__main__":
    main()
