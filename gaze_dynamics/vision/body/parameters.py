"""What a body stage is built from. Importing this loads none of its heavy libraries."""

from dataclasses import dataclass, field

from gaze_dynamics.core.parameters import Parameters, parameter


@dataclass(frozen=True)
class BodyWeights:
    """The networks, as the bytes of their TensorFlow Lite files."""

    palm: bytes = field(repr=False)
    hand: bytes = field(repr=False)
    silhouette: bytes = field(repr=False)


class BodyParameters(Parameters):
    """Finding a hand at the driver's head, and the driver whose face is lost."""

    min_hand_probability: float = parameter(
        0.6, "Least probability for a new hand", low=0.5, high=1.0
    )
    hand_search_interval_s: float = parameter(
        4.0,
        "How often each place near the head is searched for a hand although it has not changed",
        unit="s",
        low=0.1,
        high=60.0,
    )
    min_person_share: float = parameter(
        0.15,
        "With no face, the seat is taken if a person covers this share of it",
        low=0.01,
        high=1.0,
    )
