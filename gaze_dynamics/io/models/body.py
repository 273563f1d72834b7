"""The body networks' weights: Google's MediaPipe models, under Apache-2.0."""

from gaze_dynamics.io.models.downloads import MEDIAPIPE, fetch
from gaze_dynamics.vision.body.parameters import BodyWeights


def load_body_weights() -> BodyWeights:
    """Read the weights, which are downloaded with the face's on first use."""
    *_, palm, hand, silhouette = fetch(MEDIAPIPE)
    return BodyWeights(palm.read_bytes(), hand.read_bytes(), silhouette.read_bytes())
