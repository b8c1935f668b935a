import os
from pathlib import Path

import numpy as np
import pytest
import torch

from sava_ros.model.card_file import find_model
from sava_ros.model.model_file import load_model
from sava_ros.robot.description import load_robot

# Without this, rclpy silently sends an int in a float field as zero.
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.setdefault("MUJOCO_GL", "egl")  # for tests that import mujoco before the simulator

REAL_TIME = ("camera", "device_contract", "doctor", "marvin", "pacer", "piper", "wuji")


def pytest_collection_modifyitems(items):
    """Stations and drivers run in real time, and rightly hold their arms when the machine stalls for 120 ms."""
    for item in items:
        is_real_time = item.path.parent.name == "integration" or item.path.stem.removeprefix("test_") in REAL_TIME
        if is_real_time and item.config.pluginmanager.hasplugin("rerunfailures"):
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session")
def robot():
    return load_robot("piper")


@pytest.fixture(scope="session")
def model():
    return load_model(find_model(None, "corn"))


@pytest.fixture(scope="session")
def simulation():
    from sava_ros.sim.simulation import shared_simulation

    return shared_simulation("corn")


@pytest.fixture
def rng():
    torch.manual_seed(0)
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def real_files():
    """Public bags and a data set, which are not part of this repository."""
    if not (folder := Path(__file__).parents[2] / "shared/data").is_dir():
        pytest.skip("the real bags and data set are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def probed(simulation, robot):
    """A probe of a robot with every kind of shift, its grippers' too."""
    from sava_ros.control.probe import probe_actions
    from sava_ros.evaluation.tape import Tape
    from sava_ros.robot.shift import Shift

    rng = np.random.default_rng(0)
    shift = Shift.from_causes(rng.uniform(-0.4, 0.4, 28) * np.tile(robot.vector("max_shift"), 2))
    held, tape = simulation.reset(rng, shift), Tape(simulation, 64)
    tape.play(probe_actions(robot, held), held)
    return shift, tape.trial()


@pytest.fixture(scope="session")
def paper_model(model):
    from sava_ros.model.model import Model

    untrained = Model(model.card.model_copy(update={"method": "paper"})).requires_grad_(False)
    untrained.identity = "paper"
    return untrained
