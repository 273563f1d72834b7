"""ROS messages to records and back, without importing ROS."""
