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
