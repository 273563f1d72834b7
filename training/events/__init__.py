"""The eye event network."""
