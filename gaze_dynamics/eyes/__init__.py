"""Blinks, saccades and pursuits, and the secondary task that they reveal."""
