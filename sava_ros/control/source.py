"""What the policy's controller, the probe and the relay have in common."""

from abc import ABC, abstractmethod

import numpy as np


class Source(ABC):
    """One trial's commands. Once it holds, it repeats the last for good."""

    latency = 0.0
    held_because = ""

    def hold(self, reason: str) -> None:
        self.held_because = self.held_because or reason

    def look(self, now: float) -> None:  # noqa: B027
        """Called after a tick, once its command has left and the newest frames are in."""

    @abstractmethod
    def tick(self, now: float) -> np.ndarray | None:
        """The command to send, if there is one yet."""
