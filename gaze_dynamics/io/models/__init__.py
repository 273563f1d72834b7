"""Model files, calibrations and downloaded weights."""
