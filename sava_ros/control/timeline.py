"""The actions of one trial, and how far they have been played."""

import math

import numpy as np


class Timeline:
    """`position` counts actions really played: it waits at the last one and never skips."""

    def __init__(self, actions: np.ndarray) -> None:
        self._actions, self._first = actions, 0
        self.position = 0.0

    @property
    def starved(self) -> bool:
        return self.position >= self._first + len(self._actions) - 1

    def advance(self, steps: float) -> np.ndarray:
        """Play on, and return the target between the two nearest actions."""
        self.position = min(self.position + steps, self._first + len(self._actions) - 1)
        index = min(int(self.position) - self._first, len(self._actions) - 2)
        before, after = self._actions[index : index + 2]
        return np.asarray(before + (self.position - self._first - index) * (after - before))

    def upcoming(self, step: int, count: int) -> np.ndarray:
        return self._actions[step - self._first :][:count]

    def splice(self, step: int, chunk: np.ndarray) -> None:
        """Take `chunk`, which starts at `step`, from the first action that is not yet in play."""
        in_play = math.ceil(self.position) - step + 1
        self._actions, self._first = np.concatenate([self.upcoming(step, in_play), chunk[in_play:]]), step
