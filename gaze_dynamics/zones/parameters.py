"""The settings for learning Front and for checking it."""

from gaze_dynamics.core.parameters import parameter
from gaze_dynamics.zones.look import LookParameters


class FrontParameters(LookParameters):
    adapt: bool = parameter(
        True, "Whether Front adapts; false fixes it where a mount or a calibration file puts it"
    )
    settle_s: float = parameter(
        1.0, "Tracking needed for a provisional Front", unit="s", low=0.1, high=600
    )
    confirm_s: float = parameter(
        30.0, "Manual driving needed to confirm Front", unit="s", low=1, high=3600
    )
    recheck_s: float = parameter(
        3.0, "Tracking needed to check a stored Front for a driver", unit="s", low=0.1, high=600
    )
    min_share: float = parameter(
        0.5,
        "Share of the time that looks must be within 12 degrees of Front to confirm it",
        low=0,
        high=1,
    )
    min_speed_mps: float = parameter(
        8.0, "Speed from which a driver mostly watches the road", unit="m/s", low=0.5, high=50
    )
    memory_s: float = parameter(
        300.0, "Time constant with which old looks are forgotten", unit="s", low=10, high=86400
    )
    max_azimuth_shift_deg: float = parameter(
        10.0, "How far a confirmed Front may adapt sideways", unit="deg", low=0, high=45
    )
    max_elevation_shift_deg: float = parameter(
        5.0, "How far a confirmed Front may adapt up or down", unit="deg", low=0, high=20
    )
    dispute_azimuth_deg: float = parameter(
        12.0,
        "Front is disputed if the usual look is further to the side; about the edge of `front`",
        unit="deg",
        low=5,
        high=180,
    )
    dispute_elevation_deg: float = parameter(
        10.0,
        "Front is disputed if the usual look is further down; about where `speedometer` begins",
        unit="deg",
        low=5,
        high=90,
    )
    driver_change_s: float = parameter(
        10.0, "Absence after which the next face may be a new driver", unit="s", low=1, high=3600
    )
