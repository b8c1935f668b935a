"""The policy node's logic, on a clock that the test turns."""

import time
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from sava_ros.control.inputs import Inputs
from sava_ros.control.pilot import Pilot
from sava_ros.control.planner import LiveController, Planner
from sava_ros.control.probe import Probe
from sava_ros.control.relay import Relay
from sava_ros.model.card import Architecture
from sava_ros.sim.tasks.corn import Corn

BIAS = np.array(([0.05] * 6 + [0]) * 2)


class StayHome:
    architecture = Architecture()

    def plan(self, views, reading, committed):
        return np.tile(Corn.home, (16, 1))


class Rig:
    def __init__(self, robot, card):
        self.robot, self.now = robot, 100.0
        self.inputs = Inputs(robot, card)
        self.pilot, self.planner = Pilot(robot, self.inputs), Planner(robot, StayHome(), self.inputs)
        self.reading, self.source, self.frozen = Corn.home + BIAS, "simulation", False
        self.cameras, self.encoding = robot.cameras, "rgb8"

    def run(self, seconds):
        commands = []
        for _ in range(round(seconds * 200)):
            self.now += 0.005
            stamp = SimpleNamespace(sec=1, nanosec=0 if self.frozen else round(self.now * 1000))
            header = SimpleNamespace(stamp=stamp, frame_id=self.source)
            # Both arms in one message, backwards, with a stranger among them.
            names, positions = ["head", *self.robot.joint_names][::-1], [9.0, *self.reading][::-1]
            for group in self.robot.groups:
                self.inputs.take_joints(group, SimpleNamespace(header=header, name=names, position=positions), self.now)
            image = SimpleNamespace(header=header, encoding=self.encoding, height=2, width=2, step=6, data=bytes(12))
            for camera in self.cameras:
                self.inputs.take_image(camera, image, self.now)
            commands.append(self.pilot.tick(self.now))
            if self.pilot.source:
                self.pilot.source.look(self.now)
            time.sleep(0.001)  # the worker is a real thread
        return [command for command in commands if command is not None]

    def start(self, time_limit=8):
        self.pilot.start(partial(LiveController, self.planner), time_limit, self.now)


@pytest.fixture
def rig(robot, model):
    return Rig(robot, model.card)


FAULTS = {
    "is stale": {"cameras": ("ego", "left_wrist")},
    "joint_states is stale": {"frozen": True},
    "not finite": {"reading": Corn.home * np.nan},
    "far outside its range": {"reading": np.degrees(Corn.home)},
    "not simulated": {"source": "base_link"},
    "encoding '16UC1'": {"encoding": "16UC1"},
}


def test_nothing_is_sent_before_a_start(rig):
    assert rig.run(0.3) == []
    np.testing.assert_array_equal(rig.inputs.reading, rig.reading)


@pytest.mark.parametrize("fault", FAULTS)
def test_bad_input_at_the_start_sends_nothing(rig, fault):
    vars(rig).update(FAULTS[fault])
    rig.run(0.2)
    rig.start()
    assert rig.run(0.3) == []
    assert rig.pilot.held_because


@pytest.mark.parametrize("fault", FAULTS)
def test_bad_input_holds_the_command_and_mending_it_does_not_resume(rig, fault):
    rig.run(0.1)
    rig.start()
    rig.run(0.3)
    healthy = {name: getattr(rig, name) for name in FAULTS[fault]}
    vars(rig).update(FAULTS[fault])
    rig.run(0.15)
    assert fault in rig.pilot.held_because
    vars(rig).update(healthy)
    np.testing.assert_allclose(rig.run(0.2), np.tile(Corn.home, (40, 1)))
    assert fault in rig.pilot.held_because


def test_it_holds_by_itself_if_nobody_ends_the_trial(rig):
    rig.run(0.1)
    rig.start(time_limit=0.1)
    rig.run(0.7)
    assert "time limit" in rig.pilot.held_because


@pytest.mark.parametrize("moved", [0, 0.3])
def test_a_trial_begins_from_the_held_command_unless_the_arm_was_moved(rig, moved):
    rig.run(0.1)
    rig.start()
    rig.run(0.3)
    rig.pilot.hold("stopped")
    rig.run(0.3)
    rig.reading = rig.reading + moved * rig.robot.revolute
    rig.start()
    expected = rig.reading if moved else Corn.home
    np.testing.assert_allclose(rig.run(0.2)[0], expected, atol=3 * 0.005 + 1e-9)


def test_a_probe_is_small_slow_and_ends_where_it_began(rig, robot):
    rig.run(0.1)
    rig.pilot.start(partial(Probe, robot, tuple(Corn.home)), 4.2, rig.now)
    commands = np.array(rig.run(4.1))
    assert (np.ptp(commands, axis=0) > robot.vector("max_shift")).all()
    assert (abs(commands - rig.reading) <= robot.vector("max_shift")).all()
    assert abs(np.diff(commands, axis=0)).max() < 0.5 * 0.005
    np.testing.assert_allclose(commands[[0, -1]], [rig.reading] * 2)


def test_a_probe_away_from_the_start_pose_sends_nothing(rig, robot):
    rig.reading = Corn.home + np.eye(14)[1] * 0.4
    rig.run(0.1)
    rig.pilot.start(partial(Probe, robot, tuple(Corn.home)), 4.2, rig.now)
    assert rig.run(0.2) == []
    assert "left_joint2 is too far from the start pose" in rig.pilot.held_because


def test_an_external_policys_commands_are_corrected_limited_and_held_when_they_stop(robot):
    relay = Relay(robot, BIAS, Corn.home)
    assert relay.tick(0.0) is None
    relay.take("left_arm", Corn.home[:7] + 0.2 * robot.revolute[:7], 0.0)
    commands = np.array([relay.tick(tick / 200) for tick in range(1, 120)])
    assert abs(np.diff(commands, axis=0)).max() <= 3 / 200 + 1e-9
    np.testing.assert_allclose(commands[-1] - Corn.home, [0.15] * 6 + [0] * 8, atol=1e-9)
    assert "left_arm are stale" in relay.held_because
    relay.take("left_arm", Corn.home[:7], 0.6)
    np.testing.assert_array_equal(relay.tick(0.605), commands[-1])
