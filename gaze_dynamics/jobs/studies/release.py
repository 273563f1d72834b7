"""What tells this release from any other. The version number does not: many commits share one."""

import hashlib
from functools import cache
from pathlib import Path

import gaze_dynamics
from gaze_dynamics.io.resources import shipped

# They have no say in a recording's results, or are generated and so differ between installs.
_ASIDE = {"cli", "nodes", "msg", "srv", "share"}


@cache
def this_release() -> str:
    package = Path(gaze_dynamics.__file__).parent
    return release_of(package, shipped("config"), shipped("resource"))


def release_of(package: Path, config: Path, resource: Path) -> str:
    """A digest of the code, the models and the shipped settings, wherever they are installed."""
    parts = (part for part in package.iterdir() if part.is_dir() and part.name not in _ASIDE)
    found = [(package, file) for part in parts for file in part.rglob("*.py")]
    found += ((config, file) for file in config.rglob("*.yaml"))
    found += ((resource, file) for file in resource.rglob("*.safetensors"))
    digest = hashlib.sha256()
    for name, file in sorted((file.relative_to(root).as_posix(), file) for root, file in found):
        digest.update(name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:32]
