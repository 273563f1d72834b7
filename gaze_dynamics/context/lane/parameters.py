"""The lane stage's settings. Importing this module loads none of the stage's heavy libraries."""

from gaze_dynamics.core.parameters import Parameters, parameter


class LaneParameters(Parameters):
    """The road camera's mount, the vehicle's size, and the tracking of the lane."""

    vehicle_width_m: float = parameter(
        1.8, "Width across the outer edges of the front tyres", unit="m", low=0.5, high=3.0
    )
    camera_height_m: float | None = parameter(
        None,
        "The camera's height above the road; if unset, it is estimated from the lane",
        unit="m",
        low=0.3,
        high=4.0,
    )
    camera_pitch_deg: float | None = parameter(
        None,
        "The camera's pitch, positive down; if unset, it is estimated from the lane",
        unit="deg",
        low=-30,
        high=30,
    )
    camera_yaw_deg: float | None = parameter(
        None,
        "The camera's yaw, positive left; if unset, it is estimated from the lane",
        unit="deg",
        low=-30,
        high=30,
    )
    camera_left_m: float | None = parameter(
        None,
        "How far the camera is left of the vehicle's middle; if unset, estimated from the lane",
        unit="m",
        low=-1.5,
        high=1.5,
    )
    camera_behind_axle_m: float = parameter(
        0.0, "The camera's distance behind the front axle", unit="m", low=-3.0, high=5.0
    )
    field_of_view_deg: float = parameter(
        60.0,
        "Horizontal field of view, which is assumed while the camera is uncalibrated",
        unit="deg",
        low=20,
        high=140,
    )
    nominal_lane_width_m: float = parameter(
        3.6,
        "The usual lane width, which gives the scale while the camera's height is unset",
        unit="m",
        low=2.0,
        high=5.0,
    )
    marking_width_m: float = parameter(
        0.15,
        "Width of a marking; a tyre touches it at half this distance from its middle",
        unit="m",
        low=0.0,
        high=0.5,
    )
    min_drift_speed_mps: float = parameter(
        0.2,
        "Sideways motion that is slower than this is not reported as a drift",
        unit="m/s",
        low=0.01,
        high=2.0,
    )
    coast_s: float = parameter(
        0.5,
        "How long the lane is extrapolated while no marking is in view",
        unit="s",
        low=0.0,
        high=2.0,
    )
