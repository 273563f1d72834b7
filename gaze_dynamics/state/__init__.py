"""Attention, drowsiness and takeover readiness."""
