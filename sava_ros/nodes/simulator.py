"""The simulator where drivers and cameras would be, behind the same guard."""

import time

import numpy as np

from sava_ros.drivers.contract import Check, Device, Feedback
from sava_ros.nodes.guard_link import GuardLink
from sava_ros.nodes.messages import JointPublisher
from sava_ros.nodes.world import WorldNode
from sava_ros.robot.description import Joint
from sava_ros.robot.shift import Shift
from sava_ros.robot.topics import state_topic
from sava_ros.safety.guard import Guard
from sava_ros.sim.simulation import Simulation


class SimulatedArms(Device):
    """Without power they stay where they are."""

    def __init__(self, simulation: Simulation, shift: Shift) -> None:
        self._simulation, self._biases = simulation, abs(shift.command - shift.reading)
        self.command, self.powered = simulation.held, True

    def connect(self) -> list[Check]:
        return []

    def read(self) -> Feedback:
        return Feedback(self._simulation.read(), is_new=True, powered=self.powered)

    def tighten(self, joints: list[Joint]) -> list[Joint]:
        """A shift file may go beyond the trained range, and that is no blocked arm."""
        pairs = zip(joints, self._biases, strict=True)
        return [joint.model_copy(update={"max_shift": max(joint.max_shift, bias)}) for joint, bias in pairs]

    def enable(self, pose: np.ndarray) -> None:
        self.command, self.powered = pose, True

    def send(self, positions: np.ndarray) -> None:
        self.command = positions

    def disable(self) -> None:
        self.powered = False

    def reset(self) -> None:
        self.disable()

    def close(self) -> None:
        """There is no connection."""


class SimulatorNode(WorldNode):
    def __init__(self) -> None:
        super().__init__("simulator")
        self._arms = SimulatedArms(self.simulation, self.shift)
        self._guard = Guard(self.robot, self._arms, self.settings.workspace)
        self._guard.take_up(self.simulation.held)
        self._guard.follow(0)  # nothing here can be hurt, so it starts as after `enable` and `start_teleop`
        self._link = GuardLink(self, self.robot, self._guard, [], self.simulation.task.home)
        self._states = JointPublisher(self, self.robot, [state_topic(group) for group in self.robot.groups])
        self.publish_diagnostics(self._link.diagnose)

    def reset_scene(self, rng: np.random.Generator) -> None:
        self._arms.enable(self.simulation.reset(rng, self.shift))
        self._guard.take_up(self.simulation.held)

    def advance(self) -> None:
        self._link.receive()
        for _ in range(self.ticks_due()):
            self._guard.tick(time.monotonic())
            self.simulation.step(self._arms.command)
        if self._guard.state == "off" and self._arms.powered and not self._guard.moving:
            self._guard.enable()  # a jam halts the trial, but here it needs nobody to clear it
        self._link.report()
        self._states.publish(self.stamp(), self.simulation.read())
