"""The settings of the video clips that a recorder keeps of alerts."""

from gaze_dynamics.core.parameters import Parameters, parameter


class ClipSettings(Parameters):
    budget_mb: float = parameter(
        0.0, "Disk space for all the clips; with 0, no picture is kept", unit="MB", low=0, high=1e7
    )
    before_s: float = parameter(10.0, "Kept before an alert begins", unit="s", low=0, high=30)
    after_s: float = parameter(5.0, "Kept after an alert ends", unit="s", low=0, high=30)
    longest_s: float = parameter(
        30.0, "The most that is kept after an alert begins", unit="s", low=1, high=60
    )
    size_px: int = parameter(
        640, "Pictures with a longer side are scaled down to this", unit="px", low=64, high=1920
    )
