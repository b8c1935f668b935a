import json

import numpy as np
import pytest

from sava_ros.errors import ConfigError
from sava_ros.robot.description import DESCRIPTIONS, load_robot
from sava_ros.robot.shift import Shift, draw_training_shifts, episode_shifts

SAG = np.radians(0.3)


def settle(simulation, shift, target):
    simulation.reset(np.random.default_rng(0), shift)
    for _ in range(150):
        simulation.step(target)
    return simulation.data.actuator_length.copy(), simulation.read()


@pytest.mark.parametrize(("kind", "misread"), [("bias", 0), ("encoder", 1)])
def test_equations_1_and_2(simulation, robot, kind, misread):
    shift, target = episode_shifts(kind, robot, 0, 1)[0], simulation.task.home
    physical, reading = settle(simulation, shift, target)
    assert abs(shift.command).max() > 10 * SAG
    np.testing.assert_allclose(physical, target + shift.command, atol=SAG)
    np.testing.assert_allclose(reading, physical - misread * shift.command, atol=np.radians(0.1))


def test_precompensated_data_is_what_a_shifted_robot_needs_and_reads(simulation, robot):
    target = simulation.task.home + 0.01
    physical, reading = settle(simulation, Shift.zero(robot), target)
    for shift in episode_shifts("mixed", robot, 1, 5):
        state, action = shift.precompensate(reading, target)
        np.testing.assert_allclose(settle(simulation, shift, action), (physical, state), atol=1e-9)


def test_protocol_shifts_fill_four_degrees_and_mix_kinds_by_joint(robot):
    shifts = episode_shifts("mixed", robot, 0, 400)
    commands = np.degrees([shift.command[robot.revolute] for shift in shifts])
    assert 3.99 < abs(commands).max() <= 4
    assert commands.std() == pytest.approx(4 / np.sqrt(3), rel=0.03)
    misread = np.array([shift.reading[robot.revolute] != 0 for shift in shifts])
    assert misread.mean() == pytest.approx(0.5, abs=0.03)
    assert (misread.any(1) & ~misread.all(1)).mean() > 0.95


def test_training_shifts_reach_eight_degrees_and_the_grippers(robot, rng):
    shifts = draw_training_shifts(robot, 4000, rng)
    np.testing.assert_allclose(abs(shifts.command).max(0), robot.vector("max_shift"), rtol=0.02)
    np.testing.assert_allclose(Shift.from_causes(shifts.causes).command, shifts.command)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_a_shift_file_reads_the_same_however_it_was_saved(tmp_path, robot, encoding, indent):
    entries = [{"command": {"left_joint2": 0.03, "right_joint1": 1e-05}, "reading": {"left_joint2": 0.03}}, {}]
    path = tmp_path / "shifts.json"
    path.write_text(json.dumps(entries, indent=indent), encoding, newline="\r\n")
    first, second = episode_shifts(str(path), robot, 0, None)
    assert first.command.tolist() == [0, 0.03, 0, 0, 0, 0, 0, 1e-05, 0, 0, 0, 0, 0, 0]
    assert first.reading.tolist() == [0, 0.03] + [0] * 12
    assert not second.causes.any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"command": {"elbow": 0.1}}]', "no joint 'elbow'"),
        ('[{"command": {"left_joint1": 3}}]', "radians"),
        ('[{"command": {"left_joint1": NaN}}]', "finite"),
        ('[{"comand": {}}]', "comand"),
        ("[]", "no shift"),
        ("[{", "cannot parse"),
        pytest.param(" " * 4_000_001, "larger than", id="huge"),
    ],
)
def test_a_bad_shift_file_names_the_cause(tmp_path, robot, text, cause):
    (tmp_path / "shifts.json").write_text(text)
    with pytest.raises(ConfigError, match=cause):
        episode_shifts(str(tmp_path / "shifts.json"), robot, 0, None)


def test_a_bad_robot_file_names_the_key(tmp_path):
    (tmp_path / "robot.yaml").write_text((DESCRIPTIONS / "piper.yaml").read_text().replace("3.0", "-3.0"))
    with pytest.raises(ConfigError, match=r"left_arm\.0\.max_speed"):
        load_robot(str(tmp_path / "robot.yaml"))
