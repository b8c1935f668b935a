"""Replays recorded poses through a camera that is meant for people."""

from contextlib import closing

import mujoco
import numpy as np

from sava_ros.sim.cameras import Cameras
from sava_ros.sim.simulation import load_scene

SIZE = (640, 440)


def film(task: str, poses: np.ndarray) -> list[np.ndarray]:
    """An RGB frame for each row of qpos then mocap_pos."""
    model = load_scene(task)
    data, frames = mujoco.MjData(model), []
    with closing(Cameras(model, ("showcase",), SIZE, fine=True)) as camera:
        for pose in poses:
            data.qpos, data.mocap_pos = pose[: model.nq], pose[model.nq :].reshape(-1, 3)
            mujoco.mj_fwdPosition(model, data)
            frames.append(camera.render(data)[0])
    return frames
