"""Unrelated pictures, one to a file."""

from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.io.files import read_whole
from gaze_dynamics.io.media.images import decode_picture

SUFFIXES = frozenset(
    (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pnm")
)
MAX_BYTES = 256_000_000


def is_still(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.is_dir()


def stills_in(folder: Path) -> list[Path]:
    """The folder's own pictures by name, without hidden files."""
    return sorted(p for p in folder.iterdir() if is_still(p) and not p.name.startswith("."))


def read_still(path: Path) -> Pixels:
    content = read_whole(path, MAX_BYTES, "a picture")
    try:
        return decode_picture(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
