"""The settings of the surroundings stage."""

from math import radians

import numpy as np
from pydantic import model_validator

from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records.base import Floats

_CAR = "a mid-size car whose base frame is under the rear axle"


class SurroundingsParameters(Parameters):
    """The vehicle's size, its LIDAR's mount, and what counts as an obstacle."""

    base_frame: str = parameter(
        "base_link",
        "The vehicle's frame: on its centre line at road level, x forward, y left",
        source="REP-105",
    )
    front_m: float = parameter(
        3.7, "From the base frame to the front bumper", unit="m", low=0, high=25, source=_CAR
    )
    rear_m: float = parameter(
        1.0, "From the base frame back to the rear bumper", unit="m", low=0, high=25, source=_CAR
    )
    width_m: float = parameter(
        1.85, "The vehicle's width without mirrors", unit="m", low=0.3, high=4, source=_CAR
    )
    bumper_margin_m: float = parameter(
        0.25,
        "Returns this near a bumper are ignored as the vehicle's own body",
        unit="m",
        low=0,
        high=2,
    )
    side_margin_m: float = parameter(
        0.7,
        "Returns this near a side are ignored as the vehicle's own body",
        unit="m",
        low=0,
        high=2,
        source="KITTI's car has stray returns up to 0.62 m beside it",
    )
    mount_x_m: float = parameter(0.0, "LIDAR ahead of the base frame", unit="m", low=-25, high=25)
    mount_y_m: float = parameter(0.0, "LIDAR left of the base frame", unit="m", low=-3, high=3)
    mount_z_m: float | None = parameter(
        None, "LIDAR above the road; unset takes the mount from /tf_static", unit="m", low=0, high=6
    )
    mount_roll_deg: float = parameter(
        0.0,
        "LIDAR's rotation about x, positive with its left side up",
        unit="deg",
        low=-180,
        high=180,
        source="REP-103",
    )
    mount_pitch_deg: float = parameter(
        0.0,
        "LIDAR's rotation about y, positive with its nose down",
        unit="deg",
        low=-180,
        high=180,
        source="REP-103",
    )
    mount_yaw_deg: float = parameter(
        0.0,
        "LIDAR's rotation about z, to the left; 0 takes it from /tf_static, if that has the frame",
        unit="deg",
        low=-360,
        high=360,
        source="REP-103",
    )
    lane_width_m: float = parameter(
        3.5, "Width of each of the three lanes", unit="m", low=2, high=6
    )
    range_m: float = parameter(80.0, "Longest gap reported", unit="m", low=10, high=250)
    min_view_m: float = parameter(
        20.0, "A sector without obstacles is open only if seen this far", unit="m", low=1, high=250
    )
    blind_spot_m: float = parameter(
        3.0, "How far the blind spot reaches behind the rear bumper", unit="m", low=0, high=10
    )
    lane_change_gap_m: float = parameter(
        15.0, "An obstacle this near, ahead or behind, occupies a lane", unit="m", low=0, high=250
    )
    lane_change_time_s: float = parameter(
        3.5,
        "An obstacle whose gap would close within this time occupies a lane",
        unit="s",
        low=0,
        high=20,
    )
    lane_view_m: float = parameter(
        30.0,
        "A lane is not reported as free if something blocks the view of it within this distance",
        unit="m",
        low=0,
        high=250,
        source="what a car that is 30 km/h faster gains in lane_change_time_s",
    )
    min_bend_radius_m: float = parameter(
        200.0,
        "Radius of the tightest bend that is assumed possible while the road's course is unknown",
        unit="m",
        low=50,
        high=100_000,
        source="about 3 m/s^2 sideways at 90 km/h",
    )
    objects_all_round: bool = parameter(
        False,
        "Whether Autoware's sensors cover every sector; if not, its objects show what is covered",
    )
    coverage_memory_s: float = parameter(
        300.0,
        "How long a sector counts as covered after an object was seen in it",
        unit="s",
        low=1,
        high=86_400,
    )
    min_height_m: float = parameter(
        0.3,
        "Returns lower than this above the road are treated as road or kerb",
        unit="m",
        low=0.1,
        high=1,
    )
    clearance_m: float = parameter(
        2.1,
        "Anything higher than this above the road is ignored, as the vehicle passes under it",
        unit="m",
        low=1.2,
        high=6,
    )
    min_returns: int = parameter(
        3, "Clusters with fewer returns than this are ignored as dust or rain", low=1, high=100
    )
    min_existence: float = parameter(
        0.0,
        "Objects less likely to exist are ignored; Autoware gives confirmed ones as low as 0.1",
        low=0,
        high=1,
    )
    closing_window_s: float = parameter(
        0.5,
        "Length of the window of gaps to which a closing speed is fitted",
        unit="s",
        low=0.2,
        high=3,
    )
    timeout_s: float = parameter(
        0.6, "A longer pause in the input restarts the closing speeds", unit="s", low=0.05, high=5
    )
    pose_timeout_s: float = parameter(
        0.2, "How far from its stamps a pose from /tf may be used", unit="s", low=0.01, high=2
    )

    @model_validator(mode="after")
    def _consistent(self) -> "SurroundingsParameters":
        angles = self.mount_roll_deg, self.mount_pitch_deg, self.mount_yaw_deg
        if self.mount_z_m is None and any((self.mount_x_m, self.mount_y_m, *angles)):
            raise ValueError("a mount needs mount_z_m")
        if max(self.min_view_m, self.lane_change_gap_m) > self.range_m:
            raise ValueError("min_view_m and lane_change_gap_m cannot exceed range_m")
        if self.width_m >= self.lane_width_m:
            raise ValueError("width_m must be less than lane_width_m")
        return self

    def mount(self) -> Floats | None:
        """The 4x4 matrix from the LIDAR's coordinates to the base frame's, if it is set."""
        if self.mount_z_m is None:
            return None
        angles = self.mount_yaw_deg, -self.mount_pitch_deg, self.mount_roll_deg
        pose = np.eye(4)
        pose[:3, :3] = rotation(*map(radians, angles))
        pose[:3, 3] = self.mount_x_m, self.mount_y_m, self.mount_z_m
        return pose
