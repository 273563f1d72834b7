"""Gaze samples to fixations, saccades, pursuits, blinks, closures and loss."""
