"""Averages trials by precision while the robot stays the same, and lets go of them once it has changed."""

import numpy as np

from sava_ros.context.evidence import Evidence

FORGETTING = 0.8  # of the old trials' precision, at each new one, so that slow drift is followed
JUMP = 0.25  # the usual size of a sudden change, as a share of `max_shift`
# A quiet station, where a joint seldom slips alone, and one that was repaired or power cycled.
CHANCES, JUMPING_SHARES = np.array([0.98, 0.02]), np.array([0.002, 0.4])
TAIL = 6  # degrees of freedom of a surprise that is no change
USUAL_SIGHTING = 0.012  # an offset's spread, as a share of `max_shift`, at which `shared_error` holds as it is
# The encoder's spreads count for this many surprises, and a station's own scatter can halve them at most.
SPREADS_WORTH, LEAST_SCATTER, WILDEST_SURPRISE = 14.0, 0.25, 16


class Tracker:
    """Each cause's mean is a weighted sum of the trials, and `weights` is [trials, causes]."""

    def __init__(self, scale: np.ndarray, shared_error: np.ndarray) -> None:
        self._scale, self._shared_odds = scale, shared_error / (1 - shared_error)
        self.weights, self._values, self._own_spreads, self._shared_spreads = np.empty((4, 0, len(scale)))
        self._precision = np.zeros(len(scale))
        self._surprises, self._surprise_count = np.full((2, 2), SPREADS_WORTH)  # of the biases, and of the offsets

    @property
    def mean(self) -> np.ndarray:
        return np.asarray((self.weights * self._values).sum(0))

    @property
    def variance(self) -> np.ndarray:
        """What the trials claim, scaled by how well they really agree with each other."""
        count = self._surprise_count
        scatter = np.maximum(self._surprises / count, LEAST_SCATTER) * (1 + 2 / count)  # wider while it is unsure
        return np.asarray((self._own_variance + self._shared_variance) * scatter.repeat(len(self._scale) // 2))

    @property
    def _own_variance(self) -> np.ndarray:
        return np.asarray(((self.weights * self._own_spreads) ** 2).sum(0))

    @property
    def _shared_variance(self) -> np.ndarray:
        """Error that a station's trials share does not average out."""
        return np.asarray((self.weights * self._shared_spreads).sum(0) ** 2)

    def add(self, trial: Evidence) -> None:
        precision, kept = trial.spread**-2.0, FORGETTING * self._precision
        own, shared = self._split(trial.spread)
        jumped = self._chance_of_a_jump(trial) if len(self.weights) else 1.0
        if len(self.weights):
            self._note_scatter(trial.value, own, 1 - jumped)
        gain = jumped + (1 - jumped) * precision / (precision + kept)
        self._precision = precision / gain
        self.weights = np.vstack([self.weights * (1 - gain), gain])
        self._values = np.vstack([self._values, trial.value])
        self._own_spreads = np.vstack([self._own_spreads, own])
        self._shared_spreads = np.vstack([self._shared_spreads, shared])

    def _split(self, spread: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A sharp sighting errs by noise. A vague one errs by how the station looks, and so does the next."""
        is_offset = np.arange(len(spread)) >= len(spread) // 2
        odds = self._shared_odds * np.where(is_offset, spread / (USUAL_SIGHTING * self._scale), 1)
        return spread / np.sqrt(1 + odds), spread * np.sqrt(odds / (1 + odds))

    def _note_scatter(self, value: np.ndarray, own_spread: np.ndarray, unchanged: np.ndarray | float) -> None:
        expected = self._own_variance + own_spread**2
        # A cause that was reset says nothing about scatter.
        counts = unchanged * (expected < self._scale**2)
        surprises = counts * np.minimum((value - self.mean) ** 2 / expected, WILDEST_SURPRISE)
        self._surprises = FORGETTING * self._surprises + surprises.reshape(2, -1).sum(1)
        self._surprise_count = FORGETTING * self._surprise_count + counts.reshape(2, -1).sum(1)

    def _chance_of_a_jump(self, trial: Evidence) -> np.ndarray:
        def likelihood(variance: np.ndarray) -> np.ndarray:
            return np.asarray(-(TAIL + 1) / 2 * np.log1p(surprise / (TAIL * variance)) - np.log(variance) / 2)

        surprise, usual = (trial.value - self.mean) ** 2, self._own_variance + self._shared_variance + trial.spread**2
        jumps = np.log(JUMPING_SHARES[:, None]) + likelihood(usual + (JUMP * self._scale) ** 2)
        either = np.logaddexp(jumps, np.log1p(-JUMPING_SHARES[:, None]) + likelihood(usual))
        stations = np.log(CHANCES) + either.sum(1)
        return np.asarray(np.exp(stations - np.logaddexp.reduce(stations)) @ np.exp(jumps - either))
