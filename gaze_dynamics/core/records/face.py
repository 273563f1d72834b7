"""The driver's face in one frame."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Floats, Record, Trait, floats

EYE_DESCRIPTOR_SIZE = 72  # two eyes, 2x2 cells each, nine orientations


class Tracking(Choice):
    UNKNOWN = 0  # no face in the driver's seat
    COARSE = 1  # full profile, from the detector alone: only the side of the turn is measured
    MESH = 2


class EyeState(Choice):
    UNKNOWN = 0
    OPEN = 1
    CLOSED = 2


class GazeMethod(Choice):
    """What measured the gaze. Angles from different methods cannot be compared."""

    UNKNOWN = 0  # also every record of release 0.1, whose gaze came from the lid and iris geometry
    NETWORK = 1  # the eye network, with the geometry


@dataclass(slots=True, kw_only=True, eq=False)
class Face(Record):
    """Head pose and eye cues. Azimuth is positive to the person's left, elevation up.

    From a face stage, head and gaze angles are zero when they point at the camera. From the
    perspective selector they are in the cabin frame. See `core.geometry`.
    """

    traits = Trait.PRIVATE

    camera: str = ""
    selected: bool = False  # from the perspective selector
    frozen: bool = False  # the camera repeats one picture, so the cues below are not current
    tracking: Tracking = Tracking.UNKNOWN
    quality: float = 0.0  # 0 to 1: how far the head pose can be trusted
    box: Floats = floats(4)  # left, top, width, height in pixels
    landmarks: Floats = floats(-1, 3)  # pixels; 478 rows, or none without a mesh
    left_iris: Floats = floats(2)  # pixels; the person's left
    right_iris: Floats = floats(2)
    position: Floats = floats(3)  # metres: the sellion in the camera's optical frame
    head_azimuth: float = nan
    head_elevation: float = nan
    head_roll: float = nan
    # The line from the face to the camera, against the reversed optical axis; 0 if uncalibrated.
    sight_azimuth: float = 0.0
    sight_elevation: float = 0.0
    mouth_opening: float = nan  # the gap between the inner lips over the mouth's width
    eyes: EyeState = EyeState.UNKNOWN
    eye_visibility: float = 0.0  # 0 to 1, judged from the pixels
    eye_opening: float = nan  # 0 shut, 1 this driver's usual opening; NaN if eyes are unknown
    # The cues from here to `gaze_error` are NaN unless the eyes are open.
    eye_azimuth: float = nan  # within the head: the horizontal gaze surrogate
    eye_elevation: float = nan  # within the head, from the upper lid
    gaze_azimuth: float = nan
    gaze_elevation: float = nan
    eye_descriptor: Floats = floats(EYE_DESCRIPTOR_SIZE)
    gaze_error: float = nan  # the expected error of the gaze, in radians
    gaze_method: GazeMethod = GazeMethod.UNKNOWN
    # The person's right eye, then the left; NaN without landmarks. What the two probabilities leave
    # of 1 is the probability that the eye is hidden.
    open_probability: Floats = floats(2)
    closed_probability: Floats = floats(2)
    # The lids are down or hidden while the head is far down or aside, so a look cannot be told
    # from a closure. `eyes` is then unknown.
    eyes_lowered: bool = False
    # Seconds since a blink, or since the eyes or the face moved within the head. It is infinite
    # before the first such sign of life, and NaN where that is not measured, as in a still picture.
    since_life: float = nan
    occupant: int = 0  # changes when someone else takes the seat; 0 if unknown
