"""Arms, hands and cameras, through their makers' libraries. Nothing here imports ROS."""
