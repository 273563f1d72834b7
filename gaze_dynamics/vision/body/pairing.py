"""Matches a camera's frames with its faces, which arrive separately and may each be dropped."""

from collections import deque

from gaze_dynamics.core.records import Face, Frame
from gaze_dynamics.core.stamps import SECOND

_FRAMES, _FACES = 6, 30  # how far either may run ahead of the other
_LATEST_STAND_IN = SECOND // 4  # a face whose frame was dropped takes the next, if it is this near


class Pairing:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=_FRAMES)
        self._faces: deque[Face] = deque(maxlen=_FACES)

    def add(self, record: Frame | Face) -> tuple[Frame, Face] | None:
        """Return the newest pair that this record completes, and forget all that is older."""
        frames, faces = self._frames, self._faces
        if isinstance(record, Frame):
            frames.append(record)
        else:
            faces.append(record)
        for face in reversed(faces):
            for frame in frames:
                if 0 <= frame.stamp - face.stamp <= _LATEST_STAND_IN:
                    while faces.popleft() is not face:
                        pass
                    while frames[0] is not frame:
                        frames.popleft()
                    if frame.stamp == face.stamp:  # or else its own face may yet come
                        frames.popleft()
                    return frame, face
        return None
