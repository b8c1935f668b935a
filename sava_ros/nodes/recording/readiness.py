"""What the recorder hears from the rest of the station: whether a trial may start, and whether one must end."""

import time

from sava_ros.msg import PolicyStatus
from sava_ros.nodes.recording.driver_desk import DriverDesk
from sava_ros.nodes.recording.taps import Taps
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.station_node import HEARTBEAT_TIMEOUT, StationNode
from sava_ros.station.ledger import TrialRecord


class Readiness:
    def __init__(self, node: StationNode, taps: Taps, drivers: DriverDesk) -> None:
        self._taps, self._drivers = taps, drivers
        self._statuses = Inbox(node, PolicyStatus, "policy_status", qos.NEWEST)
        self._policy, self._policy_heard_at, self._now = PolicyStatus(), float("-inf"), 0.0

    def receive(self, now: float) -> None:
        self._now = now
        self._taps.receive(now)
        self._drivers.receive()
        for status in self._statuses:
            self._policy, self._policy_heard_at = status, time.monotonic()

    def fault(self, trial: TrialRecord, seconds_running: float) -> str:
        """One fault brings on others, and the first cannot always be told, so all are named."""
        if trial.commander == "bag":
            return self._taps.problem
        if trial.commander == "teleoperator":
            policy = self.stream_problem()
        elif self._policy.trial_id == trial.id:
            policy = self._policy_silence() or self._policy.held_because
        else:
            policy = "the policy is not driving this trial" * (seconds_running > HEARTBEAT_TIMEOUT)
        halted = self._drivers.halted()
        found = [self._drivers.problem() or (halted.halted_because if halted else ""), policy, self._taps.problem]
        return "; ".join(dict.fromkeys(filter(None, [*found, self.stream_problem()]))) if any(found) else ""

    def policy_problem(self, awaited: int) -> str:
        is_behind = self._policy.last_considered < awaited
        return self._policy_silence() or self._policy.problem or f"trial {awaited} has not been encoded yet" * is_behind

    def stream_problem(self) -> str:
        return next(filter(None, (watch.problem(self._now) for watch in self._taps.watches.values())), "")

    def _policy_silence(self) -> str:
        return "the policy is silent" if time.monotonic() - self._policy_heard_at > HEARTBEAT_TIMEOUT else ""
