"""The simulator where drivers and cameras would be, behind the same guard."""

import json
import secrets
import time
from pathlib import Path

import numpy as np
from std_srvs.srv import SetBool

from sava_ros.drivers.contract import Check, Device, Feedback
from sava_ros.files import write_atomically
from sava_ros.nodes.parts.guard_link import GuardLink
from sava_ros.nodes.parts.world import WorldNode
from sava_ros.nodes.wiring.messages import JointPublisher
from sava_ros.robot.description import Joint
from sava_ros.robot.shift import PROTOCOL_DEGREES, Shift, episode_shifts, read_shifts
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
        self._built_with, folder = (
            self.shift,
            self.setting("data_dir", "", "Where a knock is kept, beside the context."),
        )
        self._knock_file = Path(folder, "knock.json") if folder else None
        if self._knock_file and self._knock_file.exists():
            self._take_knock(read_shifts(self._knock_file, self.robot)[0])
            self.get_logger().info(
                f"this robot is still knocked; repair it in the console, or delete {self._knock_file}"
            )
        self.create_service(SetBool, "sim/knock", self._on_knock)
        self._arms = SimulatedArms(self.simulation, self._built_with)
        self._guard = Guard(self.robot, self._arms, self.settings.workspace)
        self._guard.take_up(self.simulation.held)
        self._guard.follow(0)  # nothing here can be hurt, so it starts as after `enable` and `start_teleop`
        self._link = GuardLink(self, self.robot, self._guard, [], self.simulation.task.home)
        self._states = JointPublisher(self, self.robot, state_topic)
        self.publish_diagnostics(self._link.diagnose)

    def _take_knock(self, knock: Shift) -> None:
        self.shift = Shift.from_causes(self._built_with.causes + knock.causes)

    def _on_knock(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        """It outlasts a restart, as a real one does, since the context that answers it does too."""
        knock = episode_shifts("mixed" if request.data else "none", self.robot, secrets.randbits(32), 1)[0]
        try:
            if self._knock_file and request.data:
                write_atomically(self._knock_file, json.dumps([knock.by_joint(self.robot)]).encode())
            elif self._knock_file:
                self._knock_file.unlink(missing_ok=True)
        except OSError as error:
            response.message = f"cannot keep the knock: {error}"
            return response
        self._take_knock(knock)
        change = f"each joint is off by up to {PROTOCOL_DEGREES:g}°" if request.data else "the knock is repaired"
        response.success, response.message = True, f"from the next trial on, {change}"
        return response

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
