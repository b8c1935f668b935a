"""Thin rclpy shells: the only package that imports ROS."""
