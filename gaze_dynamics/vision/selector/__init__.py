"""The stage that picks the camera with the best view of the driver."""
