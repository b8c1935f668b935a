"""Our chains against the makers' own kinematics, and against the simulator."""

import numpy as np
from piper_sdk import C_PiperForwardKinematics
from pymarvin import Marvin_Kine

from sava_ros.robot.chain import Kinematics, Pose, load_chain
from sava_ros.robot.description import load_robot

BASE = Pose(xyz=(0, 0.47, 0), rpy=(0, 0, -np.pi / 2))


def last_frames(name, rng, base=None):
    chain, robot = load_chain(name), load_robot(name)
    joints = len(chain.joints)
    angles = rng.uniform(robot.vector("lower")[:joints], robot.vector("upper")[:joints], (20, joints))
    return angles, Kinematics(chain, base or Pose()).frames(angles)[:, -1]


def test_the_piper_is_the_sdks_and_the_piper_x_is_another_mechanism(rng):
    def miss(name):
        angles, frames = last_frames(name, rng)
        flanges = [C_PiperForwardKinematics().CalFK(list(pose))[-1][:3] for pose in angles]
        return np.linalg.norm(frames[:, :3, 3] * 1000 - flanges, axis=1).max()

    assert miss("piper") < 0.2
    assert miss("piper_x") > 50


def test_a_mounted_piper_is_the_simulators(simulation, rng):
    import mujoco  # after the simulator has chosen its GL backend

    data = mujoco.MjData(simulation.model)
    for angles, frame in zip(*last_frames("piper", rng, BASE), strict=True):
        for number, angle in enumerate(angles, 1):
            data.joint(f"left_joint{number}").qpos = angle
        mujoco.mj_kinematics(simulation.model, data)
        np.testing.assert_allclose((frame @ [0, 0, 0.124, 1])[:3], data.site("left_grasp").xpos, atol=1e-5)


def test_the_marvin_is_the_sdks(rng):
    """The table is from Tianji's ccs_m6_40.MvKDCfg."""
    table = [[0, 0, 174.5, 0], [90, 0, 0, 0], [-90, 0, 287, 0], [90, 18, 0, 180], [90, 18, 314, 180]]
    table += [[90, 0, 0, 90], [90, 0, 0, 90], [90, 0, 95, 90]]
    sdk = Marvin_Kine()
    sdk.robot_tag = 0
    wrist = [[0, -1.025, 110.5], [0, 1.025, 110.5], [0, -1.025, -110.5], [0, 1.025, -110.5]]
    assert sdk.initial_kine(1017, table, [[170, -170, 180, 900]] * 7, wrist)
    for angles, frame in zip(*last_frames("marvin_wuji", rng), strict=True):
        flange = np.array(sdk.fk(np.degrees(angles).tolist()))[:3, 3]
        np.testing.assert_allclose((frame @ [0, -0.095, 0, 1])[:3] * 1000, flange, atol=0.01)
