"""From head pose and eye cues to gaze zones."""
