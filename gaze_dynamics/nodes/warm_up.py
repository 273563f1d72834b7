"""What a live process does once its nodes are built, so that no frame pays for it."""

import gc
import inspect

from gaze_dynamics.core.host import reuse_freed_pictures
from gaze_dynamics.nodes.runtime.session import Session


def warm_up(session: Session) -> None:
    # rclpy looks up the caller of each log line, which the first time walks every module.
    inspect.stack()
    gc.freeze()  # or a full collection walks all that the libraries made as they loaded
    session.on_close(gc.unfreeze)
    reuse_freed_pictures()
