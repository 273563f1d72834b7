"""The gaze-dynamics command."""
