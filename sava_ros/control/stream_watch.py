"""The health of one input topic, by monotonic receive time."""

from collections import deque

from sava_ros.robot.timing import STALE_SECONDS


class StreamWatch:
    def __init__(self, topic: str) -> None:
        self.topic = topic
        self.received_at = float("-inf")
        self.gaps = 0
        self._fault = self.hint = ""
        self._arrivals: deque[float] = deque(maxlen=60)

    def arrived(self, now: float) -> None:
        self.gaps += bool(self._arrivals) and now - self.received_at > STALE_SECONDS
        self.received_at, self._fault = now, ""
        self._arrivals.append(now)

    def spoil(self, fault: str) -> None:
        self._fault = fault

    def problem(self, now: float) -> str:
        if self._fault:
            return f"{self.topic}: {self._fault}"
        if not self._arrivals:
            return f"{self.topic}: {self.hint}" if self.hint else f"nothing has arrived on {self.topic}"
        return f"{self.topic} is stale" if now - self.received_at > STALE_SECONDS else ""

    def describe(self, now: float) -> str:
        if len(self._arrivals) < 2:
            return "silent"
        rate = (len(self._arrivals) - 1) / max(now - self._arrivals[0], 1e-6)
        return f"{rate:.0f} Hz, {(now - self.received_at) * 1000:.0f} ms old, {self.gaps} gaps"
