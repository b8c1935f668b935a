"""`python -m sava_ros` is `sava`. It trains and evaluates from a checkout that has no ROS."""

import sys

from sava_ros.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
