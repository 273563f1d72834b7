"""Plays recordings through the nodes, on simulated time."""
