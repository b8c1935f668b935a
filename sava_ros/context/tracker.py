"""Averages trials by precision while the robot stays the same, and lets go of them once it has changed."""

import numpy as np

from sava_ros.context.evidence import Evidence

FORGETTING = 0.8  # of the old trials' precision, at each new one, so that slow drift is followed
JUMP = 0.25  # the usual size of a sudden change, as a share of `max_shift`
# A quiet station, where a joint seldom slips alone, and one that was repaired or power cycled.
CHANCES, JUMPING_SHARES = np.array([0.98, 0.02]), np.array([0.002, 0.4])
TAIL = 6  # degrees of freedom of a surprise that is no change


class Tracker:
    """Each cause's mean is a weighted sum of the trials, and `weights` is [trials, causes]."""

    def __init__(self, scale: np.ndarray, shared_error: np.ndarray) -> None:
        self._scale, self._shared = scale, shared_error
        self.weights, self._values, self._spreads = np.empty((3, 0, len(scale)))
        self._precision = np.zeros(len(scale))

    @property
    def mean(self) -> np.ndarray:
        return np.asarray((self.weights * self._values).sum(0))

    @property
    def variance(self) -> np.ndarray:
        """Error that a station's trials share does not average out."""
        errors = self.weights * self._spreads
        return np.asarray((1 - self._shared) * (errors**2).sum(0) + self._shared * errors.sum(0) ** 2)

    def add(self, trial: Evidence) -> None:
        precision, kept = trial.spread**-2.0, FORGETTING * self._precision
        jumped = self._chance_of_a_jump(trial) if len(self.weights) else 1.0
        gain = jumped + (1 - jumped) * precision / (precision + kept)
        self._precision = precision / gain
        self.weights = np.vstack([self.weights * (1 - gain), gain])
        self._values, self._spreads = np.vstack([self._values, trial.value]), np.vstack([self._spreads, trial.spread])

    def _chance_of_a_jump(self, trial: Evidence) -> np.ndarray:
        def likelihood(variance: np.ndarray) -> np.ndarray:
            return np.asarray(-(TAIL + 1) / 2 * np.log1p(surprise / (TAIL * variance)) - np.log(variance) / 2)

        surprise, usual = (trial.value - self.mean) ** 2, self.variance + trial.spread**2
        jumps = np.log(JUMPING_SHARES[:, None]) + likelihood(usual + (JUMP * self._scale) ** 2)
        either = np.logaddexp(jumps, np.log1p(-JUMPING_SHARES[:, None]) + likelihood(usual))
        stations = np.log(CHANCES) + either.sum(1)
        return np.asarray(np.exp(stations - np.logaddexp.reduce(stations)) @ np.exp(jumps - either))
