"""pip's route: run the CMakeLists.txt that colcon uses. colcon never runs this file."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

HERE = Path(__file__).resolve().parent
# A colcon workspace has its own ROS, so requirements.txt leaves these out.
ROS_WHEELS = [
    "ros-rclpy[fastrtps]==9.1.2",
    "ros-sensor-msgs==5.5.1",
    "ros-diagnostic-msgs==5.5.1",
    "ros-std-srvs==5.5.1",
]


class BuildInterfaces(build_ext):
    def run(self) -> None:
        # pip's isolated build environment is not sys.prefix, so find it from a ROS module.
        ros = Path(importlib.util.find_spec("rosidl_adapter").origin).parents[4]
        build, stage = (Path(self.build_temp, name).resolve() for name in ("cmake", "stage"))
        for stale in (build, stage):  # a CMake cache would name a deleted build environment
            shutil.rmtree(stale, ignore_errors=True)
        environment = dict(os.environ, AMENT_PREFIX_PATH=str(ros), CMAKE_PREFIX_PATH=str(ros))
        options = {
            "BUILT_BY_PIP": "ON",
            "BUILD_TESTING": "OFF",
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_INSTALL_PREFIX": stage,
            "Python3_EXECUTABLE": sys.executable,
        }
        configure = ["cmake", "-S", HERE, "-B", build, "-G", "Ninja", "-Wno-dev"]
        subprocess.run(configure + [f"-D{key}={value}" for key, value in options.items()], env=environment, check=True)
        subprocess.run(["cmake", "--build", build, "--target", "install"], env=environment, check=True)
        for site in stage.glob("lib/python*/site-packages"):
            (site / "sava_ros" / "__init__.py").unlink()  # ours is the real one
            for leftover in [*site.glob("*.egg-info"), *site.rglob("__pycache__")]:
                shutil.rmtree(leftover)
        files = [path for path in sorted(stage.rglob("*")) if path.is_file()]
        self.distribution.data_files = [(str(path.parent.relative_to(stage)), [str(path)]) for path in files]


class BinaryDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True

    # An editable build asks has_data(), which Distribution lacks, and would skip data_files.
    has_data = Distribution.has_data_files


setup(
    distclass=BinaryDistribution,
    cmdclass={"build_ext": BuildInterfaces},
    install_requires=ROS_WHEELS + (HERE / "requirements.txt").read_text().splitlines(),
)
