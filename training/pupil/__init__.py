"""The pupil networks."""
