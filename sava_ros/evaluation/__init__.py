"""The benchmark protocol, without ROS."""
