"""The vehicle's motion, its control mode, and what the driver does with its controls."""
