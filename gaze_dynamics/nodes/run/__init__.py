"""`run` and the demo: every node in one process."""
