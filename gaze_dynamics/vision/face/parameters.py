"""What a face stage is built from. Importing this loads none of its heavy libraries."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from gaze_dynamics.core.parameters import Parameters, parameter


@dataclass(frozen=True)
class EyeModel:
    """The weights of the eye network, by name."""

    arrays: Mapping[str, NDArray[Any]] = field(repr=False)
    card: Mapping[str, Any]


@dataclass(frozen=True)
class CommonFace:
    """For each half of a face, its mean edges and the main ways in which they vary."""

    mean: NDArray[Any] = field(repr=False)
    variations: NDArray[Any] = field(repr=False)


@dataclass(frozen=True)
class FaceWeights:
    """The detector and the mesh as the bytes of their TensorFlow Lite files, and our own."""

    detector: bytes = field(repr=False)
    mesh: bytes = field(repr=False)
    eyes: EyeModel
    common: CommonFace


class FaceParameters(Parameters):
    """Finding the driver's face, and reading its eyes."""

    min_detection_score: float = parameter(
        0.5, "Least detector score for a face", low=0.1, high=0.99, source="MediaPipe's default"
    )
    max_fit_error: float = parameter(
        0.012,
        "Landmarks further than this from a rigid face, as a weighted RMS, are rejected",
        unit="m",
        low=0.001,
        high=0.1,
    )
    seat_check_interval_s: float = parameter(
        1.0,
        "With no seat region, how often one view is searched for other faces; a third as often "
        "while the tracked face is in the driver's half of the image",
        unit="s",
        low=0.0,
        high=3600.0,
    )
    mesh_interval_s: float = parameter(
        0.19,
        "While the face keeps still, its landmarks are moved along with the picture for up to this "
        "long; 0 measures them in every frame",
        unit="s",
        low=0.0,
        high=1.0,
    )
    min_eye_visibility: float = parameter(
        0.7, "Below this the eyes are unknown and no gaze is given", low=0.05, high=1.0
    )
    closed_below: float = parameter(
        0.2,
        "Eyes are closed below this share of the driver's usual opening, if not sooner",
        low=0.0,
        high=1.0,
        source="PERCLOS's 80% closure",
    )
    frozen_after_s: float = parameter(
        0.5,
        "A camera that repeats one picture this long is frozen; four times as long if a lossy "
        "codec retouches it",
        unit="s",
        low=0.1,
        high=3600.0,
    )
    field_of_view_deg: float = parameter(
        60.0,
        "Along the image's longer side; assumed for the face's position if the camera is not "
        "calibrated",
        unit="deg",
        low=5.0,
        high=170.0,
    )
