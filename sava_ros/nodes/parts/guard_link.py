"""A guard's ROS side: commands, the recorder's orders and the other drivers' heartbeats in, its own heartbeat out."""

import time

import numpy as np
from sensor_msgs.msg import JointState

from sava_ros.data.joints import positions_by_name
from sava_ros.errors import DataError, DeviceError, RefusedError
from sava_ros.msg import DriverOrder, DriverStatus, PolicyStatus, StationStatus
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.station_node import HEARTBEAT_TIMEOUT, StationNode
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import command_topic
from sava_ros.safety.guard import Guard
from sava_ros.safety.roll_call import RollCall

REPORT_SECONDS = 0.018
# DDS keeps an order for a frozen driver, and by the thaw nobody expects it.
ORDER_NANOSECONDS = 500_000_000


class GuardLink:
    def __init__(self, node: StationNode, part: Robot, guard: Guard, peers: list[str], start_pose: np.ndarray) -> None:
        self._node, self._guard, self._start_pose = node, guard, start_pose
        self._commands = [
            (group, part.names_in(group), Inbox(node, JointState, command_topic(group), qos.RECENT))
            for group in part.groups
        ]
        self._orders = Inbox(node, DriverOrder, "driver_order", qos.EVENTS)
        self._peer_statuses, self._peers = Inbox(node, DriverStatus, "driver_status", qos.RECENT), RollCall(peers)
        self._recorder, self._recorder_heard_at = Inbox(node, StationStatus, "status", qos.NEWEST), float("-inf")
        self._policy_statuses = Inbox(node, PolicyStatus, "policy_status", qos.RECENT)
        self._status = node.publisher(DriverStatus, "driver_status", qos.STREAM)
        self._order = self._trial_id = 0
        self._reported: dict[str, object] = {}
        self._reported_at = float("-inf")
        self._trouble = ""

    def receive(self) -> None:
        for order in self._orders:
            self._carry_out(order)
        now = time.monotonic()
        for status in self._peer_statuses:
            self._peers.hear(status, now)
        for _ in self._recorder:
            self._recorder_heard_at = now
        for status in self._policy_statuses:
            if status.trial_id == self._trial_id > 0 and status.held_because:
                self._guard.hold(status.held_because)
        for group, names, inbox in self._commands:
            for message, details in inbox.with_details():
                sender, sequence = message.header.frame_id, details["publication_sequence_number"] or 0
                try:
                    self._guard.take_command(group, positions_by_name(message, names), sender, sequence, now)
                except DataError as error:
                    self._node.get_logger().warning(f"command ignored: {error}", throttle_duration_sec=2)
        if trouble := self._trouble_elsewhere(now):
            self._guard.hold(trouble)

    def report(self, parting_words: str = "") -> None:
        """At once when something has changed, so that a fault here stops the other arms too."""
        guard, now = self._guard, time.monotonic()
        problem = parting_words or guard.problem
        facts = {"state": guard.state, "problem": problem, "order": self._order, "halted_because": guard.halted_because}
        if facts != self._reported or now - self._reported_at > REPORT_SECONDS:
            self._reported, self._reported_at = dict(facts), now
            details = {"name": self._node.get_name(), "moving": guard.moving, "obstructed": guard.obstructed}
            self._status.publish(DriverStatus(header=self._node.header(), **details, **facts))
        if (trouble := guard.halted_because or problem) != self._trouble:
            self._trouble = trouble
            if trouble:
                self._node.get_logger().warning(trouble)

    def diagnose(self) -> tuple[str, dict[str, str]]:
        return self._trouble, {"state": self._guard.state}

    def _trouble_elsewhere(self, now: float) -> str:
        # The simulator is open to commands before its recorder has started.
        if self._guard.is_driven and now - self._recorder_heard_at > HEARTBEAT_TIMEOUT:
            return "the recorder is silent"
        halted = self._peers.halted(self._order)
        return self._peers.problem(now) or (halted.halted_because if halted else "")

    def _carry_out(self, order: DriverOrder) -> None:
        guard = self._guard
        guard.stand_by()
        actions = {
            DriverOrder.FOLLOW: lambda: guard.follow(order.trial_id),
            DriverOrder.HOME: lambda: guard.go_to(self._start_pose),
            DriverOrder.ENABLE: guard.enable,
            DriverOrder.DISABLE: guard.disable,
            DriverOrder.RESET: guard.reset,
        }
        try:
            if action := actions.get(order.kind):
                if not 0 <= time.monotonic_ns() - order.id <= ORDER_NANOSECONDS:
                    raise RefusedError("the order came too late; call again")
                action()
        except (RefusedError, DeviceError) as error:
            guard.halted_because = f"{self._node.get_name()}: {error}"
        self._order, self._trial_id = order.id, order.trial_id
