"""A robot's joints, limits and cameras, and the shifts that miscalibrate it."""
