"""The hard conditions: what happens to one episode's station, trial by trial."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sava_ros.data.trial import STEPS_PER_FRAME, Trial
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift, episode_shifts
from sava_ros.sim.appearance import Conditions

Condition = Literal[
    "usual", "probe", "corrupt", "changes", "vanishes", "drifts", "knocked", "unfamiliar", "grippers", "both",
    "workstation-a", "workstation-b",
]  # fmt: skip
# Each is one fixed robot, whatever the seed: its number, and the size of its errors.
WORKSTATIONS = {"workstation-a": (1, 0.5), "workstation-b": (2, 1.0)}
CORRUPTIONS = ("covered", "frozen", "swapped", "short", "mishap")
DRIFT_TRIALS = 50


@dataclass(frozen=True)
class Hardship:
    condition: Condition
    robot: Robot
    first_shift: Shift
    encode: int
    seed: int
    episode: int

    @property
    def scored(self) -> range:
        """The trials that count. After a change, the one that first meets it does not."""
        first = self.encode + (self.condition in ("changes", "vanishes"))
        return range(first, first + (DRIFT_TRIALS if self.condition == "drifts" else 1))

    @property
    def probes(self) -> int:
        return self.encode * (self.condition == "probe")

    def shift(self, number: int) -> Shift:
        causes, rng = self.first_shift.causes, self._stream(0)
        if self.condition in WORKSTATIONS:
            station, size = WORKSTATIONS[self.condition]
            causes = size * episode_shifts("mixed", self.robot, station, 1)[0].causes
        elif self.condition == "grippers":
            widths = rng.uniform(-1, 1, len(self.robot.joints)) * self.robot.vector("max_shift") * ~self.robot.revolute
            is_misread = rng.random(len(widths)) < 0.5
            causes = causes + np.append(widths * ~is_misread, widths * is_misread)
        elif self.condition == "both":
            causes = np.tile(self.first_shift.command / 2, 2) * np.append(self._signs(rng), self._signs(rng))
        elif self.condition == "vanishes" and number >= self.encode:
            causes = np.zeros_like(causes)
        elif self.condition in ("changes", "drifts") and number >= self.encode:
            # Another shift of the same kind and size.
            other = (causes != 0) * rng.uniform(-1, 1, len(causes)) * abs(causes).max()
            done = min((number - self.encode + 1) / DRIFT_TRIALS, 1) if self.condition == "drifts" else 1
            causes = causes + done * (other - causes)
        return Shift.from_causes(causes)

    def surroundings(self, number: int) -> Conditions:
        if self.condition in WORKSTATIONS:
            station, size = WORKSTATIONS[self.condition]
            return Conditions(knock=size, station=station, build=size)
        unfamiliar, knocked = (float(self.condition == name) for name in ("unfamiliar", "knocked"))
        # Training draws its stations from 2**31 up.
        return Conditions(
            unfamiliar, knocked, int(self._stream(1).integers(2**31)), self.corruption(number) == "mishap"
        )

    def corruption(self, number: int) -> str:
        is_it = self.condition == "corrupt" and number == self.episode % min(max(self.encode, 1), 3)
        return CORRUPTIONS[self.episode % len(CORRUPTIONS)] * is_it

    def as_recorded(self, number: int, trial: Trial) -> Trial:
        if not (corruption := self.corruption(number)):
            return trial
        rng, frames = self._stream(2), trial.frames.copy()
        one, other = rng.permutation(len(self.robot.cameras))[:2]
        if corruption == "short":
            steps = int(rng.integers(1, 2 * STEPS_PER_FRAME))
            return Trial(
                trial.states[:steps], trial.commands[:steps], frames[:1], trial.frame_steps[:1], trial.frame_states[:1]
            )
        if corruption == "covered":
            shading = rng.uniform(0, 120, 3) * np.linspace(1, rng.uniform(0.3, 1), frames.shape[2])[:, None, None]
            frames[:, one] = (shading + rng.normal(0, 1.5, frames[:, one].shape)).clip(0, 255)
        elif corruption == "frozen":
            since = rng.integers(len(frames) // 2)
            frames[since:, one] = frames[since, one]
        elif corruption == "swapped":
            frames[:, [one, other]] = frames[:, [other, one]]
        return replace(trial, frames=frames)

    def _signs(self, rng: np.random.Generator) -> np.ndarray:
        return np.asarray(rng.choice([-1, 1], len(self.robot.joints)))

    def _stream(self, purpose: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.episode, 0, 0, 1 + purpose])
