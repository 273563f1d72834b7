"""Classifies gaze samples into fixations, saccades, pursuits, blinks, closures and loss."""
