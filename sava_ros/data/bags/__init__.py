"""rosbag2 bags: ours, and whatever `ros2 bag record` writes."""
