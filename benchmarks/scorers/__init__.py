"""The protocols by which the stages are scored on public data sets."""
