"""Tube, marker and ring: contact physics, with the protocol's clearances."""

import mujoco
import numpy as np
import pytest

from sava_ros.control.probe import probe_actions
from sava_ros.evaluation.tape import Tape
from sava_ros.robot.chain import Kinematics, Pose, load_chain
from sava_ros.robot.shift import Shift
from sava_ros.sim.appearance import Conditions
from sava_ros.sim.simulation import shared_simulation

CLEARANCES = {"tube": 0.002, "marker": 0.0015, "ring": 0.003}


@pytest.fixture(params=CLEARANCES)
def scene(request):
    return shared_simulation(request.param)


def play_expert(scene, seed, change=lambda action: action, wobble=0):
    rng = np.random.default_rng(seed)
    held = scene.reset(rng, Shift.zero(scene.robot))
    script = (change(sent) for _, sent in scene.task.expert().actions(30, wobble, rng))
    Tape(scene, 16, first_frame=-1).play(script, held)


def test_the_expert_succeeds_through_its_own_disturbances(scene):
    for seed in range(4):
        play_expert(scene, seed, wobble=1)
        assert scene.solved


@pytest.mark.parametrize("side", ["left", "right"])
def test_each_hand_is_needed_and_holds_by_friction_alone(scene, side):
    slack = scene.robot.grasping & np.char.startswith(scene.robot.joint_names, side)
    play_expert(scene, 0, lambda action: np.where(slack, scene.task.home, action))
    assert not scene.solved
    assert set(scene.model.eq_type) <= {mujoco.mjtEq.mjEQ_JOINT}  # a gripper's two fingers, and no weld


def test_the_walls_leave_the_protocols_clearance_and_no_more(scene, rng):
    model, data = scene.model, mujoco.MjData(scene.model)
    plug, socket = (model.body(model.site(name).bodyid[0]) for name in ("plug", "socket"))
    data.joint(plug.name).qpos[:3] = data.joint(socket.name).qpos[:3] = 0, 0, 1
    mujoco.mj_kinematics(model, data)
    axes = data.site("socket").xmat.reshape(3, 3).T.copy()
    entering = data.site("socket").xpos - data.site("plug").xpos + (0, 0, 1)
    entering += axes[2] * (-0.005 if scene.task.name == "ring" else 0.005)
    for angle in rng.uniform(0, 2 * np.pi, 8):
        for share, touches in ((0.95, False), (1.15, True)):
            across = share * CLEARANCES[scene.task.name] * (np.cos(angle) * axes[0] + np.sin(angle) * axes[1])
            data.joint(plug.name).qpos[:3] = entering + across
            mujoco.mj_fwdPosition(model, data)
            assert ({plug.id, socket.id} in map(set, model.geom_bodyid[data.contact.geom].tolist())) == touches


def test_the_arm_has_its_makers_kinematics_and_the_robots_joint_order(scene, rng):
    model, data, chain = scene.model, mujoco.MjData(scene.model), load_chain(scene.robot.name)
    assert [model.actuator(number).name for number in range(model.nu)] == scene.robot.joint_names
    angles = data.qpos[model.joint("left_joint1").qposadr[0] :][: len(chain.joints)]
    angles[:] = rng.uniform(-1, 1, len(angles))
    mujoco.mj_kinematics(model, data)
    expected, base = Kinematics(chain, Pose()).frames(angles[None])[0], data.body("left_base")
    for number, frame in enumerate(expected, 1):
        joint, to_base = data.joint(f"left_joint{number}"), base.xmat.reshape(3, 3).T
        np.testing.assert_allclose(to_base @ (joint.xanchor - base.xpos), frame[:3, 3], atol=1e-5)
        np.testing.assert_allclose(to_base @ joint.xaxis, frame[:3, 2], atol=1e-5)


def test_the_probe_moves_no_part(scene, rng):
    held = scene.reset(rng, Shift.zero(scene.robot))
    before = scene.task.miss()
    Tape(scene, 16, first_frame=-1).play(probe_actions(scene.robot, held), held)
    assert scene.task.miss() == pytest.approx(before, abs=2e-4)


def test_another_workstation_is_built_differently_and_its_backlash_is_hidden_from_the_readings():
    scene, hands, readings = shared_simulation("ring"), [], []
    for conditions in (Conditions(build=1, station=1), Conditions(build=1, station=1), Conditions()):
        held = scene.reset(np.random.default_rng(0), Shift.zero(scene.robot), conditions)
        for _ in range(100):
            scene.step(held + 0.02)
        hands.append(scene.data.site("left_grasp").xpos.copy())
        readings.append((scene.read() - scene.data.actuator_length)[:7].mean())
    np.testing.assert_array_equal(hands[0], hands[1])
    assert 0.001 < np.linalg.norm(hands[0] - hands[2]) < 0.015
    np.testing.assert_allclose(np.degrees(readings), [0.1, 0.1, 0], atol=0.025)
