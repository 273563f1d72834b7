"""The sinks that write a run's results."""
