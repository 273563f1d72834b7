"""Settings of the eye event detector."""

from typing import Literal

from pydantic import model_validator

from gaze_dynamics.core.parameters import Parameters, parameter

_PAPER = "Braunagel et al."


class EventParameters(Parameters):
    method: Literal["network", "mixture"] = parameter(
        "network",
        "The detector: our recurrent network, or the Bayesian mixture and PCA of Braunagel et al.",
    )
    shortest_blink_s: float = parameter(
        0.1,
        "Shortest blink; a shorter gap in the gaze is reported as loss",
        unit="s",
        low=0,
        high=1,
        source=_PAPER,
    )
    longest_blink_s: float = parameter(
        0.4,
        "Longest blink; a longer gap is reported as a closure or as loss",
        unit="s",
        low=0.05,
        high=2,
        source=_PAPER,
    )
    shut_below: float = parameter(0.2, "Eye opening below which the eye is shut", low=0, high=1)
    least_confidence: float = parameter(
        0.6, "An eye tracker's samples with less confidence have no position", low=0, high=1
    )
    eye_camera_least_saccade: float = parameter(
        0.35,
        "Network: an eye camera's steps that are below this share of the gaze's recent range "
        "stay inside their fixation or pursuit; 0 reports even microsaccades",
        low=0,
        high=2,
    )
    field_width: float = parameter(
        0.0,
        "Width of the tracker's field of view in the gaze's own unit, or 0 if unknown. "
        "Movements too large for it are reported as loss. If unset, it is 1 for a file of "
        "normalised gaze",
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
        0.03,
        "Mixture: lowest speed of a pursuit, as a share of the mean speed of saccades",
        low=0,
        high=1,
    )

    @model_validator(mode="after")
    def _blinks_are_possible(self) -> "EventParameters":
        if self.shortest_blink_s > self.longest_blink_s:
            raise ValueError("shortest_blink_s exceeds longest_blink_s")
        return self
