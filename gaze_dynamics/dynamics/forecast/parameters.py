"""The maneuver predictor's settings."""

from typing import Any, Literal

from gaze_dynamics.core.parameters import Parameters, parameter


def _odds(default: float, when: str) -> Any:
    description = f"Factor on the odds of a maneuver to a side {when}; 1 switches it off"
    return parameter(default, description, low=1e-6, high=1e6, source="A prior; not fitted")


class PredictorParameters(Parameters):
    """When to forecast, when to alarm, and how much weight the context has."""

    method: Literal["trees", "paper"] = parameter(
        "trees",
        "The model that gives the probabilities: boosted trees, or the Gaussian behaviours of "
        "Martin et al., which alarm once a maneuver fits better than all other labels together",
    )
    zones: Literal["auto", "camera", "exact"] = parameter(
        "auto",
        "Whether to expect a camera's errors in the zones; `auto` expects them if the zones "
        "have a frame_id, as those from our camera stages do",
    )
    threshold: float | None = parameter(
        None,
        "Probability at which a maneuver alarms; unset means the model's own threshold for the "
        "available inputs, which in the shipped model is set for 20 false alarms an hour",
        low=0,
        high=1,
    )
    min_known: float = parameter(
        0.3,
        "Share of the window that must hold known gaze; with less, gaze gives no forecast",
        low=0,
        high=1,
    )
    context_timeout_s: float = parameter(
        1.0,
        "Vehicle, lane or surroundings input that is older than this is ignored",
        unit="s",
        low=0,
        high=60,
    )
    use_speed: bool = parameter(True, "Apply the model's fitted effect of speed")
    use_trends: bool = parameter(
        True, "When the speed is known, also use the steering and the gaze's azimuth on the road"
    )
    signal_odds: float = _odds(200.0, "that the turn signal shows")
    opposite_signal_odds: float = _odds(0.1, "while the turn signal shows the other")
    drift_odds: float = _odds(60.0, "that the vehicle drifts toward")
    solid_marking_odds: float = _odds(0.3, "with a solid marking")
    occupied_odds: float = _odds(0.4, "whose lane or blind spot is occupied")
    drift_horizon_s: float = parameter(
        1.5,
        "A drift is used as a cue once the time to crossing the marking is this short",
        unit="s",
        low=0,
        high=10,
    )
    checked_within_s: float = parameter(
        5.0,
        "A side counts as checked for this long after a glance at its mirror or shoulder",
        unit="s",
        low=0,
        high=60,
    )
