"""The face networks' weights: Google's MediaPipe models, under Apache-2.0, and our own."""

from gaze_dynamics.io.common_face import load_common_face
from gaze_dynamics.io.eye_model import load_eye_model
from gaze_dynamics.io.models.downloads import Wheel, fetch
from gaze_dynamics.vision.face.parameters import FaceWeights

FACE_WEIGHTS = Wheel(
    "mediapipe==0.10.21",
    "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3",
    {
        "mediapipe/modules/face_detection/face_detection_short_range.tflite": (
            "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8"
        ),
        "mediapipe/modules/face_landmark/face_landmark_with_attention.tflite": (
            "e06a804e0144f9929eda782122916b35d60c697c3c9344013ca2bbe76a6ce2b4"
        ),
    },
)


def load_face_weights() -> FaceWeights:
    """Read the weights, downloading MediaPipe's (36 MB) on first use."""
    detector, mesh = fetch(FACE_WEIGHTS)
    return FaceWeights(
        detector.read_bytes(), mesh.read_bytes(), load_eye_model(), load_common_face()
    )
