"""`evaluate maneuver`: its job, its metrics and its part of the report."""
