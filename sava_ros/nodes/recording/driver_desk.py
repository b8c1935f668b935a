"""The recorder's dealings with the drivers, and the operator's calls that go to them."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from std_srvs.srv import Trigger

from sava_ros.errors import RefusedError
from sava_ros.msg import DriverOrder, DriverStatus
from sava_ros.nodes.recording.errands import Errands
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.services import ORDER_SECONDS
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.safety.roll_call import RollCall

# Each service's order, what the station is doing meanwhile, and the reply.
SERVICES = {
    "enable": (DriverOrder.ENABLE, "enabling", "enabled, and holding"),
    "disable": (DriverOrder.DISABLE, "disabling", "the motors are off"),
    "reset_drivers": (DriverOrder.RESET, "resetting", "faults are cleared, and the motors are off"),
    "go_home": (DriverOrder.HOME, "going home", "at the start pose"),
    "start_teleop": (DriverOrder.FOLLOW, "starting teleoperation", "the next outside commander has the arms"),
}


class DriverDesk:
    def __init__(self, node: StationNode, names: list[str], errands: Errands, check_idle: Callable[[], None]) -> None:
        self.names, self._errands, self._check_idle = names, errands, check_idle
        self._roll, self._statuses = RollCall(names), Inbox(node, DriverStatus, "driver_status", qos.EVERYTHING)
        self._orders = node.publisher(DriverOrder, "driver_order", qos.EVENTS)
        self._order = 0
        for service, plan in SERVICES.items():
            node.create_service(Trigger, service, partial(self._serve, *plan), callback_group=ReentrantCallbackGroup())

    def receive(self) -> None:
        now = time.monotonic()
        for status in self._statuses:
            self._roll.hear(status, now)

    def order(self, kind: str, trial_id: int = 0) -> None:
        self._order = time.monotonic_ns()
        self._orders.publish(DriverOrder(id=self._order, kind=kind, trial_id=trial_id))

    def problem(self) -> str:
        return self._roll.problem(time.monotonic())

    def obstacle(self) -> str:
        """Why no new motion may begin."""
        return self.problem() or self._motion()

    def halted(self) -> Any:
        return self._roll.halted(self._order)

    def is_following(self) -> bool:
        return any(status.state == DriverStatus.FOLLOWING for status in self._roll.statuses.values())

    def _motion(self) -> str:
        moving = [name for name, s in self._roll.statuses.items() if s.moving or s.state == DriverStatus.HOMING]
        return f"{moving[0]} is moving" if moving else ""

    def _unfinished(self, kind: str) -> str:
        # A driver falls silent while it waits for its device, but not while it moves.
        if kind in (DriverOrder.HOME, DriverOrder.FOLLOW) and (problem := self.problem()):
            raise RefusedError(problem)
        waiting = [name for name, status in self._roll.statuses.items() if status.order < self._order]
        return f"{waiting[0]} has not answered" if waiting else self._motion() * (kind == DriverOrder.HOME)

    async def _serve(self, kind: str, doing: str, done: str, _: Trigger.Request, response: Any) -> Any:
        try:
            if not self.names:
                raise RefusedError("this station's drivers are external")
            self._check_idle()
            with self._errands.running(doing):
                await self._see_through(kind)
            response.success, response.message = True, done
        except RefusedError as error:
            response.message = str(error)
        return response

    async def _see_through(self, kind: str) -> None:
        if kind in (DriverOrder.HOME, DriverOrder.FOLLOW):
            await self._errands.wait_out(self.obstacle)
        else:
            await self._errands.wait_out(lambda: self._roll.absence(time.monotonic()) or self._motion())
        self.order(kind)
        try:
            await self._errands.wait_out(partial(self._unfinished, kind), ORDER_SECONDS)
            if halted := self.halted():
                raise RefusedError(halted.halted_because)
        except RefusedError:
            self.order(DriverOrder.HOLD)
            raise
