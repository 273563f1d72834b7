"""The overlay node."""
