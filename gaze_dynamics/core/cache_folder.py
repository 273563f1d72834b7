"""Finds a private cache folder for compiled kernels.

Loading a cached kernel runs its code, so no other user may be able to write there.
"""

import os
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

_PLACES: tuple[Callable[[], Path], ...] = (
    lambda: Path(os.environ["NUMBA_CACHE_DIR"]),
    lambda: user_cache_path("gaze_dynamics"),
    lambda: Path(tempfile.gettempdir()),
)


def cache_folder() -> Path | None:
    """Create and return the folder, or return None if no place is both writable and safe."""
    for place in _PLACES if os.name == "posix" else ():
        with suppress(KeyError, OSError, RuntimeError):  # unset, read-only, or no home
            folder = _own_folder(place())
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def forget_kernels() -> None:
    """Delete numba's files, so that each kernel is compiled again."""
    if folder := cache_folder():
        for file in folder.rglob("*.nb[ic]"):
            file.unlink(missing_ok=True)


def _own_folder(place: Path) -> Path:
    user = os.geteuid()
    folder = place.resolve() / f"gaze_dynamics-kernels-{user}"
    for step in (*reversed(folder.parents), folder):
        if not step.exists():
            step.mkdir(0o700, exist_ok=True)
        status = step.lstat()
        # In a sticky folder, such as /tmp, others cannot replace what is ours.
        open_to_others = not status.st_mode & stat.S_ISVTX and _others_may_write(step, status)
        if open_to_others or status.st_uid not in (0, user):
            raise PermissionError(step)
    if status.st_uid != user or status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise PermissionError(folder)
    return folder


def _others_may_write(folder: Path, status: os.stat_result) -> bool:
    """Whether other users can write to a folder.

    Group write access is allowed if the group is the user's private one, as on many systems.
    """
    import grp
    import pwd

    if status.st_mode & stat.S_IWOTH:
        return True
    if not status.st_mode & stat.S_IWGRP:
        return False
    # With an access list, the group's bits stand for everyone on it.
    if sys.platform != "linux" or "system.posix_acl_access" in os.listxattr(folder):
        return True
    user, group = pwd.getpwuid(os.geteuid()), grp.getgrgid(status.st_gid)
    return group.gr_gid != user.pw_gid or {group.gr_name, *group.gr_mem} != {user.pw_name}
