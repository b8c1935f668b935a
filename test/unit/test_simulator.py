import mujoco
import numpy as np
import pytest

from sava_ros.control.probe import probe_actions
from sava_ros.evaluation.tape import Tape
from sava_ros.robot.shift import Shift, episode_shifts
from sava_ros.sim.appearance import Conditions

# AgileX's modified Denavit-Hartenberg table: alpha (degrees), a (mm), theta (degrees), d (mm).
PIPER_DH = [
    (0, 0, 0, 123),
    (-90, 0, -172.22, 0),
    (0, 285.03, -102.78, 0),
    (90, -21.98, 0, 250.75),
    (-90, 0, 0, 0),
    (90, 0, 0, 91),
]


def flange_by_dh(angles):
    pose = np.eye(4)
    for (alpha, a, theta, d), angle in zip(PIPER_DH, angles, strict=True):
        ca, sa = np.cos(np.radians(alpha)), np.sin(np.radians(alpha))
        ct, st = np.cos(np.radians(theta) + angle), np.sin(np.radians(theta) + angle)
        pose = pose @ [[ct, -st, 0, a], [st * ca, ct * ca, -sa, -sa * d], [st * sa, ct * sa, ca, ca * d], [0, 0, 0, 1]]
    return pose


def test_kinematics_are_the_pipers(simulation, robot, rng):
    data = mujoco.MjData(simulation.model)
    for _ in range(50):
        data.qpos[:6] = rng.uniform(robot.vector("lower"), robot.vector("upper"))[:6]
        mujoco.mj_kinematics(simulation.model, data)
        base, hand, expected = data.body("left_base"), data.body("left_hand"), flange_by_dh(data.qpos[:6])
        to_base = base.xmat.reshape(3, 3).T
        np.testing.assert_allclose(to_base @ (hand.xpos - base.xpos) * 1000, expected[:3, 3], atol=0.2)
        np.testing.assert_allclose(to_base @ hand.xmat.reshape(3, 3), expected[:3, :3], atol=1e-3)


def play_expert(simulation, seed, change=lambda action: action):
    rng = np.random.default_rng(seed)
    held = simulation.reset(rng, Shift.zero(simulation.robot))
    Tape(simulation, 16).play((change(sent) for _, sent in simulation.task.expert().actions(30, 0, rng)), held)


@pytest.mark.parametrize("seed", range(5))
def test_the_expert_succeeds(simulation, seed):
    play_expert(simulation, seed)
    assert simulation.solved


def test_corn_is_held_by_friction_alone(simulation):
    play_expert(simulation, 0, lambda action: np.where(simulation.robot.revolute, action, 0.085))
    assert simulation.task.miss() > 0.1


@pytest.mark.parametrize(("plate_moved", "solved"), [(0.003, True), (0.007, False)])
def test_success_needs_five_millimetres(simulation, plate_moved, solved):
    play_expert(simulation, 0)
    simulation.data.mocap_pos[0, 1] += plate_moved
    for _ in range(100):
        simulation.step(simulation.data.ctrl.copy())
    assert simulation.solved == solved


def test_corn_that_was_never_lifted_does_not_count(simulation, robot, rng):
    held = simulation.reset(rng, Shift.zero(robot))
    simulation.data.joint("corn").qpos[:3] = simulation.data.mocap_pos[0] + [0, 0, 0.028]
    for _ in range(200):
        simulation.step(held)
    assert simulation.task.miss() < 0.001
    assert not simulation.solved


def test_a_seed_fixes_the_scene_and_the_frames_do_not_show_the_shift(simulation, robot):
    frames = []
    for shift in (Shift.zero(robot), episode_shifts("encoder", robot, 0, 1)[0]):
        simulation.reset(np.random.default_rng(5), shift)
        frames.append(simulation.render())
    np.testing.assert_array_equal(*frames)
    assert not np.array_equal(frames[1], simulation.render())


def test_a_station_keeps_its_knock_from_trial_to_trial(simulation, robot, rng):
    mounts = []
    for conditions in (Conditions(knock=1, station=3), Conditions(knock=1, station=3), Conditions()):
        simulation.reset(rng, Shift.zero(robot), conditions)
        mounts.append(simulation.model.cam_pos.copy())
    np.testing.assert_array_equal(mounts[0], mounts[1])
    assert 0 < np.linalg.norm(mounts[0] - mounts[2], axis=1).max() <= 0.01


def test_the_probe_touches_nothing(simulation, robot, rng):
    for shift in episode_shifts("mixed", robot, 0, 5):
        held = simulation.reset(rng, shift)
        for action in probe_actions(robot, held).repeat(7, axis=0):
            simulation.step(action)
            bodies = simulation.model.geom_bodyid[simulation.data.contact.geom]
            assert {simulation.model.body(body).name for body in bodies.flat} <= {"world", "corn"}
