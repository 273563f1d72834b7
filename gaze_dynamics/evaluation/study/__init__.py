"""Scoring a user's study, with the figures of the two papers."""
