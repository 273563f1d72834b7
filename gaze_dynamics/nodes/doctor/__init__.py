"""The live checks of `doctor`: cameras, ROS and DDS. `checkup` can be imported without ROS."""
