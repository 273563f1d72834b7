"""The eyes in a cabin camera's picture: open, closed or hidden, how open, and the gaze."""
