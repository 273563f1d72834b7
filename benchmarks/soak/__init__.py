"""Hours of driving with faults, through the real nodes."""
