"""One real or emulated device behind its guard: a Piper, both Marvin arms, or a Wuji hand."""

import time
from collections import deque

import numpy as np

from sava_ros.data.joints import SIMULATED
from sava_ros.drivers.contract import require_passed
from sava_ros.drivers.emulators.piper import EmulatedPiper
from sava_ros.drivers.emulators.servos import Motors
from sava_ros.errors import ConfigError, DeviceError
from sava_ros.nodes.parts.guard_link import GuardLink
from sava_ros.nodes.parts.physics_motors import PhysicsMotors
from sava_ros.nodes.wiring.messages import JointPublisher
from sava_ros.nodes.wiring.scheduling import DRIVER_PRIORITY, ask_for_real_time
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.description import load_robot
from sava_ros.robot.timing import COMMAND_HZ, TICK
from sava_ros.robot.topics import state_topic
from sava_ros.safety.guard import Guard
from sava_ros.station.devices import emulated_servos, make_device, start_pose
from sava_ros.station.graph import driver_groups
from sava_ros.station.validation import validate_station


class DriverNode(StationNode):
    def __init__(self) -> None:
        # DDS's threads hold locks that the loop needs.
        self._scheduling = ask_for_real_time(DRIVER_PRIORITY, is_inherited=True)
        super().__init__("driver", is_paced=True)
        settings = self.station_settings("emulate", driver="hardware")
        robot = load_robot(settings.robot)
        validate_station(settings, robot)
        peers = driver_groups(settings, robot)
        if self.get_name() not in peers:
            raise ConfigError(f"a driver of this station must be named one of: {', '.join(peers)}")
        part = robot.part(peers.pop(self.get_name()))

        motors: Motors | None = None
        if settings.emulate != "none":
            motors = (
                PhysicsMotors(self, part) if settings.emulate == "physics" else emulated_servos(settings, robot, part)
            )
        self._source = SIMULATED if motors else ""
        self._device = make_device(settings, part, motors)
        try:
            self._checks = self._device.connect()
            self.get_logger().info("; ".join(f"{check.name}: {check.message}" for check in self._checks))
            require_passed(self._checks)
        except DeviceError:
            self._close()
            raise

        self._guard = Guard(part, self._device, settings.workspace)
        self._link = GuardLink(self, part, self._guard, list(peers), start_pose(settings, part))
        self._states = JointPublisher(self, part, state_topic)
        self._ticks: deque[float] = deque(maxlen=COMMAND_HZ)
        self.every(TICK, self._tick)
        self.publish_diagnostics(self._diagnose)

    def finish(self) -> None:
        self._guard.hold("the driver was shut down")
        self._link.report("it was shut down")
        while self._guard.moving:
            time.sleep(TICK)
            self._guard.tick(time.monotonic())
        self._close()

    def _close(self) -> None:
        self._device.close()
        if isinstance(self._device, EmulatedPiper):
            self._device.firmware.close()

    def _tick(self) -> None:
        self._link.receive()
        self._guard.tick(time.monotonic())
        if self._guard.state == "off":
            self._ticks.clear()
        else:
            self._ticks.append(time.monotonic())
        self._link.report()
        feedback = self._guard.feedback
        if feedback.is_new and feedback.positions is not None:
            self._states.publish(self.header(self._source), feedback.positions, feedback.velocities, feedback.efforts)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        fault, figures = self._link.diagnose()
        figures["scheduling"] = self._scheduling
        if len(self._ticks) > 1:
            gaps = np.diff(self._ticks)
            figures |= {"commands": f"{1 / gaps.mean():.1f} Hz", "longest gap": f"{gaps.max() * 1000:.1f} ms"}
        return fault, figures | {f"{check.name} at start": check.message for check in self._checks}
