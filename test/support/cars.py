"""A driver in a parked car: synthetic faces, and a film made of photographs."""

import csv

import cv2
import numpy as np

from gaze_dynamics.core.geometry import direction, direction_angles, rotation, rotation_angles
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.records import EyeState, Face, Tracking, Zone
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.zones.guided.stares import Stare

# Degrees from Front. The screen is high, where the shipped layout has the windshield.
PLACES = {
    Zone.FRONT: (0, 0),
    Zone.LEFT: (42, -10),
    Zone.RIGHT: (-60, -8),
    Zone.REARVIEW: (-30, 14),
    Zone.SPEEDOMETER: (0, -18),
    Zone.CENTER_STACK: (-30, -8),
}
DASH = {"cabin": Mount(azimuth_deg=-15, elevation_deg=-20, roll_deg=5)}
# Pan and tilt of a Pointing'04 photograph; pan is positive to the person's right.
POSES = {"front": (0, 0), "left": (-45, 0), "right": (45, 0)}


class Sitter:
    def __init__(self, cameras=DASH, reach_deg=70):
        self.cameras = cameras
        self.stamp = 0
        self._reach = np.radians(reach_deg)
        self._rng = np.random.default_rng(0)

    def faces(self, place, head_share=(0.7, 0.45)):
        """What each camera's face stage gives in the next frame."""
        self.stamp += SECOND // 10
        look = np.radians(self._rng.normal(place, 1.5))
        return [self._seen(name, look, look * head_share) for name in self.cameras]

    def stare(self, zone, place, frames=12):
        return Stare(zone, [face for _ in range(frames) for face in self.faces(place)])

    def session(self, places=PLACES):
        rounds = [*places.items(), *places.items(), (Zone.FRONT, places[Zone.FRONT])]
        return [self.stare(zone, place) for zone, place in rounds]

    def _seen(self, camera, look, head):
        face = Face(stamp=self.stamp, frame_id=camera, camera=camera)
        to_camera = self.cameras[camera].to_cabin().T
        pose = rotation_angles(to_camera @ rotation(*head))
        if abs(pose[0]) < self._reach:
            face.tracking, face.eyes, face.quality = Tracking.MESH, EyeState.OPEN, np.cos(pose[0])
            face.head_azimuth, face.head_elevation, face.head_roll = pose
            face.gaze_azimuth, face.gaze_elevation = direction_angles(to_camera @ direction(*look))
            face.eye_azimuth, face.eye_elevation = look - head
            face.eye_descriptor = self._rng.random(EYE_DESCRIPTOR_SIZE, np.float32)
        return face


def photographs(shared_data, person=1, series=1, poses=POSES):
    folder = shared_data / "pointing04"
    with (folder / "labels.csv").open() as file:
        files = {
            (float(row["pan_deg"]), float(row["tilt_deg"])): folder / row["file"]
            for row in csv.DictReader(file)
            if (int(row["person"]), int(row["series"])) == (person, series)
        }
    return {zone: cv2.imread(str(files[pose])) for zone, pose in poses.items()}


def swaying(pixels, frame):
    """A photograph that does not pass for a frozen camera."""
    return np.roll(pixels, 2 * (frame % 3), axis=1)
