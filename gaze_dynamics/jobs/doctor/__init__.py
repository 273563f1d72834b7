"""The checks of `doctor` that need no ROS: the install, the models, and what sensors sent."""
