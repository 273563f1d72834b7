"""Settings of the eye event detector."""

from typing import Literal

from pydantic import model_validator

from gaze_dynamics.core.parameters import Parameters, parameter

_PAPER = "Braunagel et al."


class EventParameters(Parameters):
    method: Literal["network", "mixture"] = parameter(
        "network", "Our recurrent network, or the paper's Bayesian mixture and PCA test"
    )
    shortest_blink_s: float = parameter(
        0.1, "Shorter gaps are loss", unit="s", low=0, high=1, source=_PAPER
    )
    longest_blink_s: float = parameter(
        0.4, "Longer gaps are closure or loss", unit="s", low=0.05, high=2, source=_PAPER
    )
    shut_below: float = parameter(0.2, "Eye opening below which the eye is shut", low=0, high=1)
    least_confidence: float = parameter(
        0.6, "An eye tracker's samples with less confidence have no position", low=0, high=1
    )
    eye_camera_least_saccade: float = parameter(
        0.35,
        "Network: an eye camera's steps below this share of how far the gaze has lately ranged "
        "stay inside their fixation or pursuit; 0 reports even microsaccades",
        low=0,
        high=2,
    )
    field_width: float = parameter(
        0.0,
        "Width of the tracker's field of view in the gaze's own unit, or 0 if unknown. "
        "Movements too large for it are loss. Unset, it is 1 for a file of normalised gaze",
        low=0,
    )
    mixture_memory_s: float = parameter(
        30.0, "Mixture: time over which it adapts", unit="s", low=1, high=3600
    )
    pca_window_s: float = parameter(
        0.25, "Mixture: window of the PCA test", unit="s", low=0.05, high=1
    )
    pca_ratio: float = parameter(
        4.0, "Mixture: ratio of the two variances above which gaze is a pursuit", low=1, high=1000
    )
    pca_speed: float = parameter(
        0.03, "Mixture: least speed of a pursuit, over the mean of saccades", low=0, high=1
    )

    @model_validator(mode="after")
    def _blinks_are_possible(self) -> "EventParameters":
        if self.shortest_blink_s > self.longest_blink_s:
            raise ValueError("shortest_blink_s exceeds longest_blink_s")
        return self
