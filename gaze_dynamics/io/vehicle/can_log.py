"""Recorded CAN traffic: `candump -L` text, and the other formats that python-can reads."""

import re
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timezone
from io import StringIO
from itertools import islice
from pathlib import Path

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import CanFrame
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.files import UNPACKING_ERRORS, raw_lines

_OTHER_FORMATS = {".asc", ".blf", ".db", ".mf4", ".trc"}
_CSV_HEADER = "timestamp,arbitration_id,"
_HEAD_LENGTH = 4096
_HEAD_LINES = 100
_ERROR_FLAG = 0x20000000
# python-can's reader stops at the first bad line, and takes most error frames for data.
_CANDUMP = re.compile(
    r"\s*\((\d{1,10})\.(\d{1,9})\)\s+(\S+)\s+([0-9A-F]{1,8})#"
    r"(?:R[0-9A-F]?|(?:#[0-9A-F])?((?:[0-9A-F]{2}){0,64}))(?:_[0-9A-F])?(?:\s+[RT])?\s*",
    re.IGNORECASE | re.ASCII,
)


def is_can_log(path: Path) -> bool:
    """Whether a file is a CAN log. Text is judged by content, as its suffix is ambiguous."""
    if _format(path) in _OTHER_FORMATS:
        return True
    try:
        with closing(raw_lines(path)) as lines:
            head = (line[:_HEAD_LENGTH] for line in islice(lines, _HEAD_LINES))
            return any(line.startswith(_CSV_HEADER) or _CANDUMP.fullmatch(line) for line in head)
    except (OSError, *UNPACKING_ERRORS):
        return False


def read_can_log(path: Path, warn: Warn) -> Iterator[CanFrame]:
    """The data frames, in the file's order. A damaged log gives what it can, and a warning."""
    read = _other_frames if _format(path) in {*_OTHER_FORMATS, ".csv"} else _candump_frames
    frame = None
    try:
        path.stat()
        for frame in read(path, warn):
            yield frame
    except Exception as error:  # python-can lets through whatever a bad file causes
        cause = getattr(error, "strerror", None) or str(error).split("\n")[0][:200] or repr(error)
        if frame is None:
            raise InputError(f"{path}: cannot be read as a CAN log: {cause}") from error
        warn(f"{path}: damaged after {seconds(frame.stamp):.3f} s; the rest is left out: {cause}")
    if frame is None:
        raise InputError(f"{path}: holds no CAN data frames")


def date_of(path: Path, warn: Warn) -> int:
    """The stamp from which an `.asc` log counts; 0 for any other. Its date is taken as UTC."""
    if _format(path) != ".asc":
        return 0
    import can

    with closing(raw_lines(path)) as lines:
        head = "\n".join(line.strip() for line in islice(lines, _HEAD_LINES))
    # Only the first trigger block's date counts, as the times run on through later ones.
    reader = can.ASCReader(StringIO(head), relative_timestamp=False)
    try:
        next(iter(reader), None)
    except ValueError as error:
        warn(f"{path}: its times count from 0, as its header cannot be read: {error}")
        return 0
    if not reader.start_time:
        return 0
    # python-can takes it for this computer's local time, unlike the dates of its other formats.
    written = datetime.fromtimestamp(reader.start_time).replace(tzinfo=timezone.utc)
    return round(written.timestamp() * 1000) * 1_000_000


def _format(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _candump_frames(path: Path, warn: Warn) -> Iterator[CanFrame]:
    bad_lines = first_bad = 0
    try:
        for number, line in enumerate(raw_lines(path), 1):
            if match := _CANDUMP.fullmatch(line):
                whole, fraction, bus, identifier, data = match.groups()
                if data is not None and not int(identifier, 16) & _ERROR_FLAG:
                    yield CanFrame(
                        stamp=int(whole) * SECOND + int(fraction.ljust(9, "0")),
                        identifier=int(identifier, 16),
                        extended=len(identifier) > 3,
                        data=bytes.fromhex(data),
                        bus=bus,
                    )
            elif line.strip():
                bad_lines, first_bad = bad_lines + 1, first_bad or number
    finally:
        if bad_lines:
            warn(f"{path}: line {first_bad} is not a CAN frame; skipped {bad_lines:,} in all")


def _other_frames(path: Path, warn: Warn) -> Iterator[CanFrame]:
    import can  # slow to import, and every input is asked whether it is a CAN log

    date = date_of(path, warn)
    with can.LogReader(path) as reader:
        for message in reader:
            if getattr(reader, "timestamps_format", None) == "relative":  # which it ignores
                raise ValueError("each time counts from the line before; export absolute times")
            if not (message.is_remote_frame or message.is_error_frame):
                yield CanFrame(
                    # A float is only exact to 1 us.
                    stamp=date + round(message.timestamp * 1e6) * 1000,
                    identifier=message.arbitration_id,
                    extended=bool(message.is_extended_id),
                    data=bytes(message.data),
                    bus="" if message.channel is None else str(message.channel),
                )
    # These two readers take a cut for the end of the file. In an archive, gzip notices it.
    suffix, size = path.suffix.lower(), path.stat().st_size
    if suffix == ".blf" and isinstance(reader, can.BLFReader) and size < reader.file_size:
        warn(f"{path}: cut short at {size:,} of {reader.file_size:,} bytes")
    if suffix == ".asc" and _block_is_left_open(path, size):
        warn(f"{path}: cut short, as it lacks the line `End TriggerBlock`")


def _block_is_left_open(path: Path, size: int) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_LENGTH)
        file.seek(max(size - _HEAD_LENGTH, 0))
        tail = file.read()
    return b"begin triggerblock" in head.lower() and b"end triggerblock" not in tail.lower()
