"""Gaze from eye trackers' exports and from plain tables. Start at the `open` module."""
