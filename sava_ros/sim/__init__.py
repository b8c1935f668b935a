"""MuJoCo scenes, tasks and scripted experts."""

import ctypes.util
import os

from sava_ros.errors import SetupError

# Read when MuJoCo and Mesa load. Mesa's threads cost more than they save on small views.
os.environ.setdefault("MUJOCO_GL", "egl")
os.environ.setdefault("LP_NUM_THREADS", "0")

INSTALL_EGL = "sudo apt install libegl1 libgl1 libopengl0 libgl1-mesa-dri"

if os.environ["MUJOCO_GL"] == "egl" and not ctypes.util.find_library("EGL"):
    raise SetupError(f"the simulator's cameras need EGL: {INSTALL_EGL}")
