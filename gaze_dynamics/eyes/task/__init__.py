"""Classifies the driver's secondary task from gaze zones and a window of eye events."""
