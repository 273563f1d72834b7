"""A stage's calibration of its camera, checked against the pictures that arrive."""

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Intrinsics
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.pinhole import misfit


class LensCalibration:
    """A calibration that does not suit a picture is left out, and `problem` says why.

    The mount of a `mounted` camera may rest on its calibration file, so there it is an error.
    """

    def __init__(self, mounted: bool = False) -> None:
        self.problem = ""
        self._mounted = mounted
        self._camera: Intrinsics | None = None
        self._checked: Intrinsics | None = None

    def take(self, camera: Intrinsics) -> None:
        self._camera = camera

    def of(self, pixels: Pixels) -> Intrinsics | None:
        camera = self._camera
        if camera is None:
            return None
        if camera is not self._checked:
            self._checked, self.problem = camera, ""
        if cause := misfit(camera, pixels.shape[1], pixels.shape[0]):
            if self._mounted and camera.file:
                raise InputError(f"{camera.file}: {cause}")
            self.problem = f"{camera.file or 'its CameraInfo'} is not used: {cause}"
            return None
        if camera.unknown_lens:
            self.problem = f"its CameraInfo's distortion model {camera.unknown_lens!r} is unknown"
        return camera
