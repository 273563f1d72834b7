"""Draws what the pipeline saw onto a frame, for the annotated video and for live viewers."""

from collections.abc import Sequence
from functools import cache
from math import isfinite

import cv2
import numpy as np

from gaze_dynamics.core.geometry import direction
from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.records import (
    DriverState,
    EyeState,
    Face,
    FrontStatus,
    GazeBasis,
    GazeZone,
    Maneuver,
    Posture,
    Readiness,
    Record,
    TakeoverReadiness,
    Tracking,
    Zone,
)
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.body import HAND_AT_HEAD
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.report.style import ZONE_COLOURS, maneuver_colour, reasons_text, state_text
from gaze_dynamics.report.timeline import Scanpath
from gaze_dynamics.vision.face.frames import orientation_of

_SIDES = (640, 1920)  # a picture is scaled so that its longer side is in this range
_STATE_HEIGHT = 46
_PANEL_HEIGHT = 92
_WIDEST_PANEL = 800  # a wider panel is scaled up, so that its text grows with the picture
_LARGE_FACE = 200  # pixels wide; its landmarks get larger dots
_MARGIN = 12
_NOSE_TIP = 1
_PANEL, _TRACK, _SOFT, _WHITE = "#151a21", "#2b333f", "#9aa5b4", "#ffffff"
_MESH, _IRIS, _GAZE, _ALARM = "#9ff5d0", "#22e0ff", "#ffe14d", "#ff5a5a"
_READY, _ALERTS = "#4ade80", ("#ffb020", _ALARM, _ALARM)
_CURRENT = SECOND // 2  # an older state is ignored, as its node has probably died


class Overlay:
    """Draws the latest zone, forecast and driver state below a frame. Feed it with `add`."""

    def __init__(self) -> None:
        self._scanpath = Scanpath()
        self._maneuver: Maneuver | None = None
        self._state = DriverState(stamp=0)
        self._readiness = TakeoverReadiness(stamp=0)
        # Each camera's last known orientation, as a face in full profile has none.
        self._orientations: dict[str, Orientation] = {}

    def add(self, record: Record) -> None:
        if isinstance(record, GazeZone):
            self._scanpath.add(record)
        elif isinstance(record, Maneuver):
            self._maneuver = record
        elif isinstance(record, DriverState):
            self._state = record
        elif isinstance(record, TakeoverReadiness):
            self._readiness = record

    def verdict(self, stamp: int) -> tuple[str, str]:
        """A short text for the driver's state at `stamp`, and its colour."""
        state, readiness = self._current(stamp)
        calm = _READY if readiness.readiness == Readiness.READY else _SOFT
        return state_text(state, readiness), (calm, *_ALERTS)[min(state.alert, len(_ALERTS))]

    def _current(self, stamp: int) -> tuple[DriverState, TakeoverReadiness]:
        if abs(stamp - self._state.stamp) > _CURRENT:
            return DriverState(stamp=stamp), TakeoverReadiness(stamp=stamp)
        return self._state, self._readiness

    def draw(self, pixels: Pixels, face: Face) -> Pixels:
        """Return a new BGR picture with the annotations. `face` was found in `pixels`."""
        side = max(pixels.shape[:2])
        scale = min(max(side, _SIDES[0]), _SIDES[1]) / side
        height, width = (max(2, round(length * scale)) for length in pixels.shape[:2])
        colour = pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
        picture = np.asarray(cv2.resize(colour, (width, height)), np.uint8)
        if len(face.landmarks):
            self._orientations[face.camera] = orientation_of(face)
        _draw_face(picture, face, scale, self._orientations.get(face.camera, AS_IT_IS))
        panel = np.empty((_STATE_HEIGHT + _PANEL_HEIGHT, min(width, _WIDEST_PANEL), 3), np.uint8)
        self._draw_state(picture, panel[:_STATE_HEIGHT], face.stamp)
        self._draw_panel(panel[_STATE_HEIGHT:], face)
        size = width, len(panel) * width // panel.shape[1]
        return np.vstack((picture, cv2.resize(panel, size, interpolation=cv2.INTER_CUBIC)))

    def _draw_state(self, picture: Pixels, band: Pixels, stamp: int) -> None:
        state, readiness = self._current(stamp)
        text, colour = self.verdict(stamp)
        band[:] = _bgr(_TRACK)
        _text(band, text, (_MARGIN, 20), colour, 0.55)
        _text(band, _details(state, readiness), (_MARGIN, 38), _SOFT)
        if state.alert:
            corner = picture.shape[1] - 1, picture.shape[0] - 1
            cv2.rectangle(picture, (0, 0), corner, _bgr(colour), 8 * min(state.alert, len(_ALERTS)))

    def _draw_panel(self, panel: Pixels, face: Face) -> None:
        right = panel.shape[1] - _MARGIN
        _box(panel, (0, 0, panel.shape[1], _PANEL_HEIGHT), _PANEL)
        sample = self._scanpath.latest or GazeZone(stamp=face.stamp)
        _box(panel, (_MARGIN, 14, _MARGIN + 14, 28), ZONE_COLOURS[sample.zone])
        _text(panel, sample.zone.label, (_MARGIN + 22, 28), _WHITE, 0.65)
        _text(panel, _caption(face, sample), (_MARGIN, 52), _SOFT)
        if self._maneuver:
            _draw_forecast(panel, self._maneuver, right)
        _box(panel, (_MARGIN, 66, right, 82), _TRACK)
        for start, end, zone in self._scanpath.recent(sample.stamp):
            left, until = (_MARGIN + round(share * (right - _MARGIN)) for share in (start, end))
            _box(panel, (left, 66, until, 82), ZONE_COLOURS[zone])


def _caption(face: Face, sample: GazeZone) -> str:
    parts = [f"{seconds(face.stamp):.2f} s"]
    if face.tracking != Tracking.UNKNOWN:
        parts.append(f"eyes {face.eyes.label}")
    elif sample.posture in (Posture.UNKNOWN, Posture.UPRIGHT):
        parts.append("no face")
    else:
        parts.append(sample.posture.label.replace("_", " "))
    if sample.hand in HAND_AT_HEAD:
        parts.append(f"hand {sample.hand.label}".replace("_", " "))
    if sample.basis == GazeBasis.HEAD:
        parts.append("head only")
    if sample.front == FrontStatus.PROVISIONAL and sample.zone != Zone.UNKNOWN:
        parts.append("provisional")
    return ", ".join(parts)


def _details(state: DriverState, readiness: TakeoverReadiness) -> str:
    parts = [reasons_text(state, readiness)]
    if isfinite(readiness.takeover_time_p95):
        parts.append(
            f"takeover {readiness.takeover_time:.1f} s, 95% in {readiness.takeover_time_p95:.1f} s"
        )
    if readiness.look_next != Zone.UNKNOWN:
        parts.append(f"look next: {readiness.look_next.label}")
    return "; ".join(filter(None, parts))


def _draw_forecast(panel: Pixels, maneuver: Maneuver, right: int) -> None:
    """Bars for the three likeliest labels, in the model's order."""
    probabilities = np.nan_to_num(maneuver.probabilities)
    for row, index in enumerate(sorted(np.argsort(-probabilities, kind="stable")[:3].tolist())):
        label, top, left = maneuver.labels[index], 10 + 17 * row, right - 80
        alarmed = label == maneuver.alarm
        name = f"! {label[:8].upper()}" if alarmed else label[:8]
        _text(panel, name, (left - 62, top + 10), _ALARM if alarmed else _SOFT)
        _box(panel, (left, top, right, top + 10), _TRACK)
        filled = left + round(80 * float(probabilities[index]))
        _box(panel, (left, top, filled, top + 10), maneuver_colour(label, index))


def _draw_face(picture: Pixels, face: Face, scale: float, orientation: Orientation) -> None:
    if face.tracking == Tracking.UNKNOWN or not np.isfinite(face.box).all():
        return
    corner, size = face.box[:2] * scale, face.box[2:] * scale
    nose = corner + size / 2
    if len(face.landmarks):
        points = face.landmarks[:, :2] * scale
        nose = points[_NOSE_TIP]
        dot = 2 if size[0] >= _LARGE_FACE else 1
        limits = np.array(picture.shape[1::-1]) - dot
        x, y = points[((points >= 0) & (points <= limits)).all(axis=1)].round().astype(int).T
        for down, across in np.ndindex(dot, dot):
            picture[y + down, x + across] = _bgr(_MESH)
    else:
        cv2.rectangle(picture, _point(corner), _point(corner + size), _bgr(_MESH))
    width = float(size[orientation.turns % 2])
    to_picture = width * orientation.matrix.T
    _ray(picture, nose, (face.head_azimuth, face.head_elevation), 0.6 * to_picture, _WHITE)
    for iris in (face.left_iris * scale, face.right_iris * scale):
        if face.eyes == EyeState.OPEN and np.isfinite(iris).all():
            radius = max(2, round(0.04 * width))
            cv2.circle(picture, _point(iris), radius, _bgr(_IRIS), 1, cv2.LINE_AA)
            _ray(picture, iris, (face.gaze_azimuth, face.gaze_elevation), to_picture, _GAZE)


def _ray(
    picture: Pixels, start: Floats, angles: tuple[float, float], to_picture: Floats, colour: str
) -> None:
    if all(map(isfinite, angles)):
        _, left, up = direction(*angles)
        end = start + to_picture @ (left, -up)  # the person's left is the upright picture's right
        cv2.arrowedLine(picture, _point(start), _point(end), _bgr(colour), 2, cv2.LINE_AA, 0, 0.15)


def _box(picture: Pixels, edges: Sequence[int], colour: str) -> None:
    left, top, right, bottom = edges
    if right > left:
        cv2.rectangle(picture, (left, top), (right - 1, bottom - 1), _bgr(colour), cv2.FILLED)


def _text(picture: Pixels, text: str, at: tuple[int, int], colour: str, size: float = 0.42) -> None:
    cv2.putText(picture, text, at, cv2.FONT_HERSHEY_SIMPLEX, size, _bgr(colour), 1, cv2.LINE_AA)


def _point(point: Floats) -> tuple[int, int]:
    return round(float(point[0])), round(float(point[1]))


@cache
def _bgr(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:])[::-1])
