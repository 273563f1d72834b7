"""Calibrating a car from looks at named zones."""
