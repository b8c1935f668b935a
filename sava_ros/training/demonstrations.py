"""Expert data as training batches, pre-compensated for a shift."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from sava_ros.data.examples import read_example
from sava_ros.model.card import Architecture, Statistics
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift

REJOIN_STEPS, LAG_STEPS = 8, 2
NO_PREFIX = 0.1
# A live frame is up to a camera period older than the reading beside it.
FRAME_AGES = (0, 0, 1)


class Batch(NamedTuple):
    frames: np.ndarray  # numbered as `Frames` numbers them
    states: np.ndarray
    chunks: np.ndarray
    prefixes: np.ndarray


class Demonstrations:
    def __init__(self, paths: list[Path], architecture: Architecture) -> None:
        self.paths, self._architecture = paths, architecture
        examples = [read_example(path, with_frames=False) for path in paths]
        trials = [example.trial for example in examples]
        lengths = np.array([len(trial.states) for trial in trials])
        counts = [len(trial.frame_steps) for trial in trials]
        self._states = np.concatenate([trial.states for trial in trials])
        self._sent = np.concatenate([trial.commands for trial in trials])
        self._intended = np.concatenate([example.intended for example in examples])
        self._last = np.repeat(lengths.cumsum() - 1, counts)
        self._first = self._last - np.repeat(lengths - 1, counts)
        self._steps = self._first + np.concatenate([trial.frame_steps for trial in trials])

    def __len__(self) -> int:
        return len(self._steps)

    def statistics(self, robot: Robot) -> Statistics:
        ahead = np.minimum(self._steps + self._architecture.chunk // 2, self._last)
        floor = robot.vector("max_shift") / 2  # a joint that never moves still needs a scale
        return Statistics(
            state_mean=self._states.mean(0, dtype=float).tolist(),
            state_scale=np.maximum(self._states.std(0, dtype=float), floor).tolist(),
            action_scale=np.maximum((self._intended[ahead] - self._states[self._steps]).std(0), floor).tolist(),
            start=np.median(self._states[np.unique(self._first)], axis=0).tolist(),
        )

    def poses(self, frames: np.ndarray, steps_ahead: int) -> np.ndarray:
        """Where the joints are, or where the expert will want them."""
        steps = np.minimum(self._steps[frames] + steps_ahead, self._last[frames])
        return np.asarray((self._intended if steps_ahead else self._states)[steps])

    def off_target(self, frames: np.ndarray) -> np.ndarray:
        """The disturbance that the joints have had time to follow. Imported demonstrations have none."""
        steps = np.maximum(self._steps[frames] - LAG_STEPS, self._first[frames])
        return np.asarray(self._sent[steps] - self._intended[steps])

    def moment(self, frame: int) -> tuple[np.ndarray, np.ndarray]:
        """The reading at a frame, and the chunk that was sent from there."""
        steps = np.minimum(self._steps[frame] + np.arange(self._architecture.chunk), self._last[frame])
        return self._states[steps[0]], self._sent[steps]

    def draw(self, rng: np.random.Generator, shift: Shift, astray: np.ndarray) -> Batch:
        """One sample for each row of `shift`, with its prefix displaced by that row of `astray`.

        The prefix is what was sent. The rest is what the expert intended, eased in from the prefix.
        """
        count, chunk = len(shift.command), np.arange(self._architecture.chunk)
        frames = rng.integers(len(self._steps), size=count)
        prefixes = rng.integers(1, self._architecture.max_prefix + 1, count) * (rng.random(count) > NO_PREFIX)
        now = np.minimum(self._steps[frames] + rng.choice(FRAME_AGES, count), self._last[frames])
        steps = np.minimum(now[:, None] + chunk, self._last[frames, None])
        joined = np.clip(now + prefixes - 1, self._first[frames], self._last[frames])
        astray = astray * (prefixes > 0)[:, None]
        gap = (self._sent[joined] - self._intended[joined] + astray)[:, None]
        after = (chunk - prefixes[:, None] + 1)[..., None]
        remaining = np.cos(np.pi / 2 * np.clip(after / REJOIN_STEPS, 0, 1)) ** 2
        chunks = np.where(after > 0, self._intended[steps] + gap * remaining, self._sent[steps] + astray[:, None])
        states, by_step = shift.precompensate(self._states[now], chunks.swapaxes(0, 1))
        return Batch(frames, states, by_step.swapaxes(0, 1), prefixes)
