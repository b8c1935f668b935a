"""Notices that this process was frozen, when requests may have waited longer than their callers did."""

# Fast DDS resends a request that a frozen process missed up to 3 s after the thaw.
AFTERMATH_SECONDS = 5.0


class StallWatch:
    def __init__(self, seconds: float) -> None:
        # A slow start is no stall, so the watch begins with the first note.
        self._seconds, self._awake_at, self._thawed_at = seconds, float("inf"), float("-inf")

    def note(self, now: float) -> None:
        if now - self._awake_at > self._seconds:
            self._thawed_at = now
        self._awake_at = now

    def was_recent(self, now: float) -> bool:
        self.note(now)
        return now - self._thawed_at < AFTERMATH_SECONDS
