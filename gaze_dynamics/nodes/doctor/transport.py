"""Checks the DDS setup: who can discover the nodes, and whether images fit in the buffers."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from gaze_dynamics.io.resources import shipped
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped, warning
from gaze_dynamics.nodes.dds.settings import (
    BAD_PROFILE,
    LOCAL_PROFILE,
    PROFILE_VARIABLES,
    RANGE_VARIABLE,
    STOCK_SEGMENT,
    discovery_range,
    is_fast_dds,
    picture_segment,
    profile_file,
    segment_size,
)

_FRAMES_IN_FLIGHT = 2
_SHARED_MEMORY = Path("/dev/shm")
_OTHER_NODES = 16 * 2**20  # bytes for each node's default segment and port queue, plus a margin
_RECEIVE_BUFFER = Path("/proc/sys/net/core/rmem_default")


def check_discovery(middleware: str) -> Finding:
    subject = "DDS discovery"
    domain = f"domain {os.environ.get('ROS_DOMAIN_ID') or 0}"
    if not is_fast_dds(middleware):
        return skipped(subject, f"{domain}; the reach of {middleware} is not known")
    reach = discovery_range()
    fix = f"unset {RANGE_VARIABLE} and ROS_LOCALHOST_ONLY"
    if reach == "OFF":
        return fault(subject, "off, so nodes in different processes cannot find each other", fix)
    if reach == "LOCALHOST":
        text = (
            f"{domain}, range LOCALHOST: processes past the 32nd may not find each other, and a "
            "computer that names this one in ROS_STATIC_PEERS still joins"
        )
        return warning(subject, text, fix)
    return ok(subject, f"{domain}; a computer that joins it can read the driver's state")


def check_shared_memory(
    middleware: str, frame_sizes: Sequence[int], shared: bool
) -> Iterator[Finding]:
    """Check that the shared-memory segment and /dev/shm are large enough for the images.

    `frame_sizes` has the bytes per frame of each camera that we publish, or 0 where unknown. Unless
    `shared` is true, images go through a separate participant on loopback.
    """
    subject = "DDS profile"
    if not is_fast_dds(middleware):
        yield skipped(subject, f"ours is for Fast DDS, and {middleware} is in use")
        return
    if shared and (transports := os.environ.get("FASTDDS_BUILTIN_TRANSPORTS")):
        yield skipped(subject, f"FASTDDS_BUILTIN_TRANSPORTS={transports} replaces ours")
        return
    ours = shipped("config/fastdds.xml")
    path = profile_file()
    try:
        segment = segment_size(path) if path else STOCK_SEGMENT
    except BAD_PROFILE as error:
        cause = getattr(error, "strerror", error)
        yield fault(subject, f"{path}: {cause}", f"correct it, or unset it to use {ours}")
        return
    if not shared and (local := picture_segment()) > segment:
        path, segment = shipped(LOCAL_PROFILE), local
    largest = max(frame_sizes, default=0)
    text = f"{path or 'none'}: {_size(segment)} of shared memory"
    text += f", for frames of {_size(largest)}" if largest else ""
    if segment < _FRAMES_IN_FLIGHT * largest:
        needed = _FRAMES_IN_FLIGHT * largest
        fix = f"set {PROFILE_VARIABLES[0]} to a copy of {ours} with a segment_size over {needed}"
        yield warning(subject, f"{text}; images will be late or lost", fix)
    else:
        yield ok(subject, text)
    if _SHARED_MEMORY.is_dir():
        free = shutil.disk_usage(_SHARED_MEMORY).free
        if free < (needed := segment * len(frame_sizes) + _OTHER_NODES):
            yield warning(
                subject,
                f"{_SHARED_MEMORY} has {_size(free)} free, and starting takes {_size(needed)}",
                "run `fastdds shm clean`, or enlarge it: in Docker, with --shm-size",
            )


def check_socket_buffer(largest_remote: int) -> Finding:
    """Check that the kernel's UDP receive buffer can hold a whole message.

    `largest_remote` is the size in bytes of the largest message that came over UDP, or 0.
    """
    subject = "DDS socket buffer"
    if not _RECEIVE_BUFFER.exists():
        return skipped(subject, f"there is no {_RECEIVE_BUFFER}")
    size = int(_RECEIVE_BUFFER.read_text())
    if size >= largest_remote:
        return ok(subject, f"{_size(size)}, and no larger message came over UDP")
    wanted = _FRAMES_IN_FLIGHT * largest_remote
    return warning(
        subject,
        f"{_size(size)} by default, for messages of {_size(largest_remote)} over UDP",
        f"raise net.core.rmem_default and net.core.rmem_max to {wanted} with sysctl",
    )


def _size(count: int) -> str:
    return f"{count / 2**20:.1f} MiB"
