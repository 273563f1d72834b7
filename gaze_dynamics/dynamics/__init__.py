"""From gaze zones to glances, window descriptors and maneuver forecasts."""
