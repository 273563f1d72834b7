"""The report of `evaluate`, drawn from its summary alone."""
