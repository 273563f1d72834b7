"""What a picture shows, and its exact labels.

Angles are in radians as a face stage gives them: zero toward the camera, azimuth positive to the
person's left and elevation up. Pairs have the person's right eye first.
"""

from dataclasses import dataclass

import numpy as np

from training.heads.head import Colour


@dataclass(frozen=True)
class Camera:
    width: int = 320
    height: int = 320
    focal: float = 800.0  # pixels
    # Of the point between the eyes: centimetres right, down and ahead of the camera.
    position: tuple[float, float, float] = (0.0, -2.0, 65.0)


@dataclass(frozen=True)
class Light:
    azimuth: float = 0.4  # of the main light, from the face
    elevation: float = 0.4
    direct: float = 0.7
    ambient: float = 0.5
    softness: float = 0.4  # centimetres of blur at a shadow's edge
    tint: Colour = (1.0, 1.0, 1.0)
    glint: float = 0.12  # the light's radius, as the cornea mirrors it, in radians
    windows: float = 0.03  # the strength of other reflections in the cornea and in lenses
    pupil_radius: float = 0.2  # centimetres
    infrared: bool = False
    background: float = 0.15


@dataclass(frozen=True)
class Glasses:
    """Lengths are in centimetres."""

    half_width: float = 2.55
    half_height: float = 1.7
    squareness: float = 3.0  # 2 is an ellipse
    rim: float = 0.15  # the radius of the upper rim
    lower_rim: float = 0.15
    drop: float = 0.3  # of the lenses' centres below the pupils
    colour: Colour = (0.01, 0.01, 0.01)
    clearness: float = 0.9


@dataclass(frozen=True)
class View:
    head_azimuth: float = 0.0
    head_elevation: float = 0.0
    head_roll: float = 0.0
    gaze_azimuth: float = 0.0
    gaze_elevation: float = 0.0
    closure: float = 0.0  # 0 as the lids rest for this gaze, 1 shut
    squint: float = 0.0
    smile: float = 0.0
    brow: float = 0.0  # -1 frowning to 1 raised
    jaw: float = 0.0
    glasses: Glasses | None = None
    light: Light = Light()
    camera: Camera = Camera()


@dataclass(frozen=True)
class Labels:
    view: View  # the head's and the gaze's angles, the closure and all else that was asked for
    eye_azimuth: float  # the gaze within the head
    eye_elevation: float
    gap: np.ndarray  # the lid gap that the camera sees, glasses aside, over the eye's true width
    true_gap: np.ndarray  # the same from straight ahead
    hidden_share: np.ndarray  # of each eye's width that lies behind the nose or the head
    corners: np.ndarray  # eye x (inner, outer) x pixels
    pupils: np.ndarray  # eye x pixels, also behind shut lids

    @property
    def hidden(self) -> np.ndarray:
        return self.hidden_share > 0.5
