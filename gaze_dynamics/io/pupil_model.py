"""The pupil networks in a model file."""

from gaze_dynamics.vision.pupil.parameters import PupilModel


def load_pupil_model() -> PupilModel:
    """The paper's method, so far the only one, has no weights."""
    return PupilModel({}, {})
