"""What is known of a station's drivers, from their heartbeats."""

from typing import Any

from sava_ros.robot.timing import STALE_SECONDS


class RollCall:
    def __init__(self, names: list[str]) -> None:
        self.statuses: dict[str, Any] = {}
        self._heard_at = dict.fromkeys(names, float("-inf"))

    def hear(self, status: Any, now: float) -> None:
        if status.name in self._heard_at:
            self.statuses[status.name], self._heard_at[status.name] = status, now

    def absence(self, now: float) -> str:
        silent = [name for name, heard_at in self._heard_at.items() if now - heard_at > STALE_SECONDS]
        return f"the {silent[0]} driver is silent" if silent else ""

    def problem(self, now: float) -> str:
        """Why some driver cannot move until an operator acts."""
        problems = (f"{name}: {status.problem}" for name, status in self.statuses.items() if status.problem)
        return self.absence(now) or next(problems, "")

    def halted(self, order: int) -> Any:
        """The status of a driver that refused this order or broke it off; an obstructed one first."""
        halted = [status for status in self.statuses.values() if status.order == order and status.halted_because]
        return max(halted, key=lambda status: status.obstructed, default=None)
