"""Gaze from eye trackers' exports and from plain tables. `open` is the way in."""
