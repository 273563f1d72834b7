"""The optional nodes that act on the driver's state: on the driver, or on the car."""
