"""Unrelated pictures, one to a file."""

from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.io.images import decode_picture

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
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"larger than the {MAX_BYTES:,} bytes allowed for a picture")
        return decode_picture(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
