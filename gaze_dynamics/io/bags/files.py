"""Which files make up a bag, and what its metadata says that they hold."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import zstandard

from gaze_dynamics.io.bags.mcap_file import McapFile
from gaze_dynamics.io.bags.ros1_file import Ros1File
from gaze_dynamics.io.bags.sqlite_file import SqliteFile
from gaze_dynamics.io.bags.storage import MAX_BLOCK_BYTES, Storage, absolute
from gaze_dynamics.io.settings import read_yaml

METADATA = "metadata.yaml"
MAX_COMPRESSION = 1000
_SUFFIXES = ".mcap", ".db3", ".bag"
_MAX_METADATA_BYTES = 20_000_000


class Listing(NamedTuple):
    files: list[Path]
    counts: Counter[str]  # by topic; empty without metadata
    notes: list[str]


def is_bag(path: Path) -> bool:
    """Whether `path` is a bag's folder, one of its data files, or its metadata file."""
    if path.is_dir():
        return (path / METADATA).exists() or any(map(_format, path.iterdir()))
    return bool(_format(path)) or path.name == METADATA


def list_files(path: Path) -> Listing:
    """List a bag's storage files. `notes` says where its metadata and its folder disagree."""
    folder = path.parent if path.name == METADATA else path
    if not folder.is_dir():
        return Listing([path], Counter(), [])
    found = sorted(file for file in folder.iterdir() if _format(file))
    # A recorder that is stopped while it compresses a file leaves both.
    found = [file for file in found if file.suffix != ".zstd" or file.with_suffix("") not in found]
    if not (folder / METADATA).exists():
        return Listing(found, Counter(), [])
    try:
        names, counts = _read_metadata(folder / METADATA)
    except Exception:
        return Listing(found, Counter(), [f"{METADATA} cannot be read; reading without it"])
    listed = [folder / name for name in dict.fromkeys(names)]
    if found and not set(found) & set(listed):
        return Listing(found, counts, [f"{METADATA} names other files; reading those found"])
    strays = [file.name for file in found if file not in listed]
    return Listing(listed, counts, [f"{name} is not in {METADATA}: left out" for name in strays])


def open_storage(file: Path, scratch: Callable[[], Path]) -> Storage:
    """Open one file of a bag. `scratch` makes a temporary folder, if the file needs one."""
    if not file.stat().st_size:
        raise ValueError("the file is empty")
    kind = _format(file)
    if file.suffix == ".zstd":
        file = _unpack(file, scratch() / file.stem)
    if kind == ".db3":
        return SqliteFile(file, scratch)
    return Ros1File(file) if kind == ".bag" else McapFile(file)


def _unpack(file: Path, plain: Path) -> Path:
    limit = max(MAX_BLOCK_BYTES, MAX_COMPRESSION * file.stat().st_size)
    with file.open("rb") as packed, plain.open("wb") as unpacked:
        reader = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)
        while part := reader.read(2**20):
            unpacked.write(part)
            if unpacked.tell() > limit:
                raise ValueError(
                    f"it unpacks to over {MAX_COMPRESSION:,} times its size; "
                    "if that is right, unpack it with `zstd -d`"
                )
    return plain


def _format(file: Path) -> str:
    """ROS 1's recorder calls a file `.active` until it is closed."""
    name = file.name.lower().removesuffix(".zstd").removesuffix(".active")
    suffix = Path(name).suffix
    return suffix if suffix in _SUFFIXES and not name.startswith("._") and file.is_file() else ""


def _read_metadata(file: Path) -> tuple[list[str], Counter[str]]:
    content = read_yaml(file, _MAX_METADATA_BYTES)["rosbag2_bagfile_information"]
    counts: Counter[str] = Counter()
    for entry in content["topics_with_message_count"] or ():
        topic = entry.get("topic_metadata") or entry["topic_and_type"]  # version 1's name
        counts[absolute(topic["name"])] += int(entry["message_count"])
    # Before version 4, a path starts with the folder's name at the time.
    return [PureWindowsPath(name).name for name in content["relative_file_paths"]], counts
