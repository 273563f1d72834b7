"""Checks a camera's mount against where the driver looks, and suggests a better one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import dist, nan, radians

from gaze_dynamics.core.angles import Angles, gaze_angles, measured_by
from gaze_dynamics.core.geometry import direction, direction_angles
from gaze_dynamics.core.mount import STRAIGHT_AHEAD, Mount
from gaze_dynamics.core.records import EyeState, Face, FrontStatus, GazeMethod, Tracking
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.vision.selector.view import turned
from gaze_dynamics.zones.calibration import Front
from gaze_dynamics.zones.look import look_of
from gaze_dynamics.zones.parameters import FrontParameters
from gaze_dynamics.zones.usual_look import UsualLook

# Nobody watches the road with the eyes turned further than this in the head.
_EYES_AT_REST = radians(20)
# In the Driver Monitoring Dataset, heads at rest are up to 10 degrees above the average.
_MOST_OWN_BIAS = radians(12)
# A knocked camera shifts the measured head and gaze equally, whereas a look elsewhere moves the
# gaze further than the head.
_SAME_POSTURE = radians(6)
# A place that gets this share of the looks may be the road, though another gets more.
_RIVAL_SHARE = 0.2
# With this time constant, a knocked camera is corrected after about 100 s, which is longer than a
# bend lasts.
_DRIVING_MEMORY_S = 60.0


class MountCheck:
    """Compares Front with the driver's usual look, in the camera that gives most of the faces.

    A wrong mount cannot be told from a driver who keeps watching something else. So the usual look
    can only dispute a mount, and it takes manual driving to replace it. Without mounts, a stored or
    learned Front is checked instead.

    Looks are stored in the camera's frame, so they stay valid when the mount changes.
    """

    def __init__(self, parameters: FrontParameters, mounts: Mapping[str, Mount]) -> None:
        self._parameters = parameters
        self._given = mounts
        self._mounts = dict(mounts) or {"": STRAIGHT_AHEAD}
        self._corrections: dict[str, Floats] = {}
        self._usual: dict[str, UsualLook] = defaultdict(UsualLook)
        self._method: GazeMethod | None = None
        self._agreed_s = 0.0
        self._misfit: tuple[str, Mount] | None = None  # the camera, and the mount that would fit
        self._has_rival = False
        self.fits = False  # the usual look is known, and is Front
        self.start_driver()

    @property
    def status(self) -> FrontStatus:
        """The highest status that Front may have, given this check."""
        if self._misfit is None or self._agreed_s >= self._parameters.confirm_s:
            return FrontStatus.CONFIRMED
        if self._has_rival or self._agreed_s >= self._parameters.recheck_s:
            return FrontStatus.PROVISIONAL
        return FrontStatus.DISPUTED

    def problems(self) -> Iterator[str]:
        for camera in self._corrections:
            yield (
                f"camera {camera}: its mount disagrees with the usual gaze in manual driving, "
                f"which has replaced it for this run with `{self._mounts[camera].as_setting()}`"
            )
        if self._misfit and self._given:
            camera, mount = self._misfit
            yield (
                f"camera {camera}: its mount disagrees with the usual gaze; "
                f"if the driver was watching the road, `{mount.as_setting()}` would fit"
            )
        elif self._misfit:
            yield (
                "the calibrated Front disagrees with the usual gaze; "
                "if the driver was watching the road, the camera has moved"
            )

    def corrected(self, face: Face) -> Face:
        """The face under the corrected mount, or unchanged if its mount was not replaced."""
        correction = self._corrections.get(self._camera_of(face)) if self._corrections else None
        return face if correction is None else turned(face, correction)

    def start_driver(self) -> None:
        """Reset for a new driver. The mount belongs to the car, so evidence for it is kept."""
        self._driving: dict[str, UsualLook] = defaultdict(UsualLook)
        self._posture: Angles | None = None  # of the eyes in the head, when watching the road
        for history in self._usual.values():
            history.weaken(self._parameters.confirm_s)

    def trust(self) -> None:
        """Accept Front as right, because manual driving has just set it."""
        self._agreed_s, self._misfit = self._parameters.confirm_s, None
        self._usual.clear()

    def add(self, face: Face, duration_s: float, driving: bool, front: Front | None) -> None:
        """Take a corrected face that stands for `duration_s`."""
        face, camera = measured_by(face, front and front.method), self._camera_of(face)
        if gaze_angles(face):
            # A new gaze method resets the gaze histograms, so reset the head's too.
            if self._method not in (None, face.gaze_method):
                self._usual.clear()
                self._driving.clear()
            self._method = face.gaze_method
        in_camera = turned(face, self._to_cabin(camera).T)
        _remember(self._usual, camera, in_camera, duration_s, self._parameters.memory_s)
        if driving:
            _remember(self._driving, camera, in_camera, duration_s, _DRIVING_MEMORY_S)
        if self.fits and front and self._is_ahead(face, front):
            self._agreed_s += duration_s

    def review(self, front: Front) -> None:
        """Compare Front with the looks in manual driving, or with all looks if those are few."""
        parameters = self._parameters
        driven = _main_camera(self._driving, parameters.confirm_s)
        main = driven or _main_camera(self._usual, parameters.settle_s)
        if main is None:
            return
        camera, history, usual = main
        self.fits = self._is_ahead(self._face_at(usual, camera), front)
        if self.fits:
            self._misfit = None
            if driven:
                self._agreed_s = parameters.confirm_s
                self._posture = self._posture or _posture(usual)
        elif _may_be_the_road(usual):
            self._misfit = camera, self._fitted(camera, usual, front)
            self._has_rival = self._is_rival(front, camera, history, usual)
            if driven:
                self._agreed_s = min(self._agreed_s, parameters.recheck_s)

    def overrule(self, reference: Front) -> bool:
        """Whether manual driving shows the road elsewhere. A given mount is then replaced."""
        driven = _main_camera(self._driving, self._parameters.confirm_s)
        if driven is None:
            return False
        camera, history, road = driven
        if (
            self._is_ahead(self._face_at(road, camera), reference, exactly=True)
            or history.head.share_near(road.head) < self._parameters.min_share
            or self._is_rival(reference, camera, history, road)
            or not _may_be_the_road(road, self._posture)
        ):
            return False
        if given := self._given.get(camera):
            self._mounts[camera] = self._fitted(camera, road, reference)
            self._corrections[camera] = self._to_cabin(camera) @ given.upright().to_cabin().T
            if self._is_ahead(self._face_at(road, camera, given), reference, exactly=True):
                self._mounts[camera] = given  # the camera was put back
                del self._corrections[camera]
            self.trust()
        return True

    def _camera_of(self, face: Face) -> str:
        """A camera without a mount was aligned with one that has, and shares its error."""
        return face.camera if face.camera in self._mounts else next(iter(self._mounts))

    def _to_cabin(self, camera: str) -> Floats:
        return self._mounts[camera].upright().to_cabin()

    def _face_at(self, usual: Front, camera: str, mount: Mount | None = None) -> Face:
        face = Face(stamp=0, tracking=Tracking.MESH, eyes=EyeState.OPEN, head_roll=0.0)
        face.head_azimuth, face.head_elevation = usual.head
        face.gaze_azimuth, face.gaze_elevation = usual.gaze or (nan, nan)
        face.gaze_method = usual.method or face.gaze_method
        return turned(face, (mount or self._mounts[camera]).upright().to_cabin())

    def _is_ahead(self, face: Face, front: Front, exactly: bool = False) -> bool:
        """Whether the face looks at Front. A slightly high look passes too, unless `exactly`."""
        parameters = self._parameters
        look = look_of(face, front, parameters)
        if look is None:
            return False
        across, up = look.angles
        if front.gaze and (gaze := gaze_angles(face)):
            if max(face.head_elevation - front.head[1], gaze[1] - front.gaze[1]) > _MOST_OWN_BIAS:
                return False
            up = up if exactly else min(up, 0.0)
        widest, steepest = parameters.dispute_azimuth_deg, parameters.dispute_elevation_deg
        return abs(across) <= radians(widest) and abs(up) <= radians(steepest)

    def _is_rival(self, front: Front, camera: str, history: UsualLook, usual: Front) -> bool:
        """Whether the driver also looks where `front` puts the road."""
        looks, ahead, mode = history.head, front.head, usual.head
        if front.gaze and usual.gaze:
            looks, ahead, mode = history.gaze, front.gaze, usual.gaze
        in_camera = direction_angles(self._to_cabin(camera).T @ direction(*ahead))
        return looks.share_near(in_camera, rather_than=mode) >= _RIVAL_SHARE

    def _fitted(self, camera: str, usual: Front, front: Front) -> Mount:
        """The mount that turns `usual` into `front`, averaging the head's and the gaze's bias."""
        seen, ahead = direction(*usual.head), direction(*front.head)
        if usual.gaze and front.gaze:
            seen, ahead = seen + direction(*usual.gaze), ahead + direction(*front.gaze)
        return self._mounts[camera].aimed(direction_angles(seen), direction_angles(ahead))


def _remember(
    by_camera: dict[str, UsualLook], camera: str, face: Face, duration_s: float, memory_s: float
) -> None:
    for history in by_camera.values():
        history.forget(duration_s / memory_s)
    by_camera[camera].add(face, duration_s)


def _main_camera(
    by_camera: Mapping[str, UsualLook], needed_s: float
) -> tuple[str, UsualLook, Front] | None:
    """The camera with the most time, its history and its usual look; None before `needed_s`.

    Other cameras may be selected only during looks away, so their usual look is not the road.
    """
    camera = max(by_camera, key=lambda camera: by_camera[camera].head.held_s, default=None)
    if camera is None or by_camera[camera].head.observed_s < needed_s:
        return None
    usual = by_camera[camera].front()
    return usual and (camera, by_camera[camera], usual)


def _posture(usual: Front) -> Angles | None:
    return usual.gaze and (usual.gaze[0] - usual.head[0], usual.gaze[1] - usual.head[1])


def _may_be_the_road(usual: Front, known_posture: Angles | None = None) -> bool:
    posture = _posture(usual)
    if posture and known_posture:
        return dist(posture, known_posture) <= _SAME_POSTURE
    return posture is None or dist(posture, (0, 0)) <= _EYES_AT_REST
