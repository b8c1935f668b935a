"""The operator's calls that take time. They run one at once, and are never left to move the arms later."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rclpy.task import Future

from sava_ros.errors import RefusedError
from sava_ros.station.stall_watch import StallWatch

PATIENCE_SECONDS = 2.0


class Errands:
    def __init__(self) -> None:
        self.current = ""
        self._cancelled = False
        self._next_beat = Future()
        self._stalls = StallWatch(PATIENCE_SECONDS)

    @contextmanager
    def running(self, doing: str) -> Iterator[None]:
        if self.current:
            raise RefusedError(f"the station is already {self.current}")
        if self._stalls.was_recent(time.monotonic()):
            raise RefusedError("the recorder was stalled, so this request may be old; wait 5 s and call again")
        self.current, self._cancelled = doing, False
        try:
            yield
        finally:
            self.current = ""

    async def wait_out(self, obstacle: Callable[[], str], seconds: float = PATIENCE_SECONDS) -> None:
        """Refuse unless the obstacle soon clears."""
        deadline = time.monotonic() + seconds
        while reason := obstacle():
            await self._next_beat
            if self._cancelled:
                raise RefusedError(f"stopped while {self.current}")
            if time.monotonic() > deadline:
                raise RefusedError(f"not ready: {reason}")

    def cancel(self) -> None:
        self._cancelled = True

    def beat(self) -> None:
        self._stalls.note(time.monotonic())
        waiting, self._next_beat = self._next_beat, Future()
        waiting.set_result(None)
