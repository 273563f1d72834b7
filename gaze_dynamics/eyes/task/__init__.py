"""Models that tell the secondary task from a window of eye events."""
