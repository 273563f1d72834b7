"""Stores clips among the results, and deletes the oldest to stay within the disk budget."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from io import BytesIO
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.media.video import VideoWriter
from gaze_dynamics.io.results.folder import ResultFolder
from gaze_dynamics.jobs.results.clips.cutter import Clip, Picture, Reel
from gaze_dynamics.jobs.results.writer import ANALYZE, CLIP_FILE

_MEGABYTE = 1_000_000
_LONGEST_REASON = 40


class ClipShelf:
    """Writes a video for each camera of a clip. `listed` describes those that are in `folder`.

    `earlier` gives other folders of results whose clips share the budget, the oldest first.
    """

    def __init__(
        self,
        folder: ResultFolder,
        budget_mb: float,
        warn: Warn,
        earlier: Callable[[], Iterable[Path]] = tuple,
    ) -> None:
        self.listed: dict[str, dict[str, Any]] = {}
        self._folder = folder
        self._budget = int(budget_mb * _MEGABYTE)
        self._warn = warn
        self._earlier = earlier

    def keep(self, clip: Clip) -> None:
        """Write one video for each camera. A video that cannot be kept causes only a warning."""
        if not clip.reels:
            self._warn(f"the alert at {seconds(clip.stamp):.1f} s has no clip: no pictures came")
        for camera, reel in clip.reels.items():
            name, video = self._free_name(clip, camera), _encode(reel)
            if len(video) > self._budget:
                self._warn(f"{name} is not kept: its {len(video):,} bytes exceed clips.budget_mb")
                continue
            try:
                self._make_room(len(video))
                self._write(name, video)
            except OSError as error:
                self._warn(f"{name} is not kept: {error.strerror}")
                continue
            self.listed[name] = {
                "file": name,
                "camera": camera,
                "t": seconds(clip.stamp),
                "level": clip.level,
                "reason": clip.reason,
                "start": seconds(reel.pictures[0].stamp),
                "end": seconds(reel.pictures[-1].stamp),
            }

    def _free_name(self, clip: Clip, camera: str) -> str:
        # Another program may publish the states, so a reason can hold any character.
        reason = re.sub(r"\W", "_", clip.reason[:_LONGEST_REASON], flags=re.ASCII) or "unknown"
        stem = f"{seconds(clip.stamp):.1f}s_level{clip.level}_{reason}_{camera}"
        names = (CLIP_FILE.format(stem + f"_{n}" * (n > 1)) for n in count(1))
        return next(n for n in names if n not in self.listed and not lexists(self._folder.path / n))

    def _make_room(self, needed: int) -> None:
        files = [file for folder in self._earlier() for file in _clips_in(folder)]
        files += (self._folder.path / name for name in self.listed)
        sizes = {file: file.stat().st_size for file in files if file.is_file()}
        excess = sum(sizes.values()) + needed - self._budget
        for file, size in sizes.items():
            if excess <= 0:
                return
            excess -= size
            if file.parent == self._folder.path:
                self._folder.release(file.name)
                del self.listed[file.name]
                self._warn("some clips of this drive were deleted to stay within clips.budget_mb")
            else:
                file.unlink(missing_ok=True)

    def _write(self, name: str, video: bytes) -> None:
        try:
            self._folder.claim(name).write_bytes(video)
        except OSError:
            self._folder.release(name)
            raise


def _clips_in(folder: Path) -> Iterator[Path]:
    """The clips that the folder's summary lists as ours, the oldest first."""
    found = [file for file in folder.glob(CLIP_FILE.format("*")) if not file.is_symlink()]
    ours = ANALYZE.files_in(folder) if found else ()
    found.sort(key=lambda file: (file.stat().st_mtime_ns, file.name))
    return (file for file in found if file.name in ours)


def _encode(reel: Reel) -> bytes:
    """Encode in memory, so that the size is known before anything is written."""
    video = BytesIO()
    with closing(VideoWriter(video, _frame(reel.pictures[0]), threads=1)) as writer:
        for picture in reel.pictures:
            writer.add(_frame(picture))
    return video.getvalue()


def _frame(picture: Picture) -> Frame:
    pixels: Any = cv2.imdecode(np.frombuffer(picture.jpeg, np.uint8), cv2.IMREAD_COLOR)
    return Frame(stamp=picture.stamp, pixels=pixels)
