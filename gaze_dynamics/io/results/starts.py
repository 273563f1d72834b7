"""A folder that gets a new folder of results at each start, such as `0007_2026-03-14_08-05-59`.

The number gives their order, because a car's computer may start with the wrong date.
"""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

_NAME = re.compile(r"(\d{4,})_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d", re.ASCII)


def starts_in(root: Path) -> list[Path]:
    """The folder of each start, the oldest first."""
    named = (path for path in root.iterdir() if _NAME.fullmatch(path.name))
    return sorted(named, key=lambda path: (_number(path), path.name))


def new_start(root: Path) -> Path:
    """Create a folder that no other start has, even one at the same moment."""
    root.mkdir(parents=True, exist_ok=True)
    while True:
        number = max(map(_number, starts_in(root)), default=0) + 1
        folder = root / f"{number:04d}_{datetime.now():%Y-%m-%d_%H-%M-%S}"
        with suppress(FileExistsError):
            folder.mkdir()
            return folder


def _number(start: Path) -> int:
    return int(start.name.partition("_")[0])
