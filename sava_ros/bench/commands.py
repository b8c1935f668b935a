"""The `sava` program, from its start to its exit."""

import subprocess
import sys
from functools import partial

from sava_ros.bench.timing import Timing, race

SECONDS = 3.0


def time_command(name: str, *arguments: str) -> list[Timing]:
    return race({name: partial(subprocess.check_output, [sys.executable, "-m", "sava_ros", *arguments])}, SECONDS)
