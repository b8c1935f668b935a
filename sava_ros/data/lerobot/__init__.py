"""LeRobot data sets, without the lerobot package."""
