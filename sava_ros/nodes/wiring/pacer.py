"""Repeats callbacks on the calling thread. At 200 Hz, rclpy's timers cost as much as the work that they start."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class _Job:
    due: int  # nanoseconds, as `period` is, so that jobs that fall together stay together
    period: int
    callback: Callable[[], None]


class Pacer:
    def __init__(self) -> None:
        self._jobs: list[_Job] = []
        self._began = time.monotonic_ns()  # or every node of a station would want a core at the same moment

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        self._jobs.append(_Job(0, round(seconds * 1e9), callback))

    def run_next(self) -> None:
        """Of jobs that are due together, the first that was added. Turns that were missed are not made up."""
        job = min(self._jobs, key=lambda job: job.due)
        time.sleep(max(job.due - self._now(), 0) / 1e9)
        job.due = (max(self._now(), job.due) // job.period + 1) * job.period
        job.callback()

    def _now(self) -> int:
        return time.monotonic_ns() - self._began
