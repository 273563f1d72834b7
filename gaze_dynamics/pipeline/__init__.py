"""The graph of stages, its configuration, and the offline runner."""
