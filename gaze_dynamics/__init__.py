"""Driver monitoring: where the driver looks, what they are about to do, and if they can take over.

    monitor = gaze_dynamics.Monitor()
    now = monitor.process(image, t)

`analyze` does the same for a whole recording, and `load` reads its results. See docs/python.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gaze_dynamics.core.errors import InputError
    from gaze_dynamics.jobs.analyze import analyze
    from gaze_dynamics.jobs.load import load
    from gaze_dynamics.pipeline.monitor import Monitor

__all__ = ["InputError", "Monitor", "analyze", "load"]
_MODULES = {
    "InputError": "core.errors",
    "Monitor": "pipeline.monitor",
    "analyze": "jobs.analyze",
    "load": "jobs.load",
}


def __getattr__(name: str) -> Any:
    """Each name is imported when it is first used, so that importing the package is instant."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
