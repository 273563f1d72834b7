"""The face stage: from a cabin camera's frame to the driver's head pose, eyes and gaze."""
