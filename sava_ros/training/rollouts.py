"""Labelled trials with their frames already through the frame backbone."""

from functools import partial
from pathlib import Path

import numpy as np
import torch

from sava_ros.data.examples import read_example
from sava_ros.model.devices import to_tensor
from sava_ros.model.encoder.intervals import Intervals, cut_intervals
from sava_ros.model.model import Model
from sava_ros.progress import progress
from sava_ros.robot.shift import Shift
from sava_ros.training.frames import Frames


class Rollouts:
    def __init__(self, paths: list[Path], model: Model, cache: Path) -> None:
        backbone, self._device = model.encoder.backbone, model.device
        frames, causes = Frames(paths, backbone, model, cache), []
        self.trials: list[Intervals] = []

        def tokens_of(example: int, kept: np.ndarray) -> torch.Tensor:
            tokens: torch.Tensor = backbone(frames.of_example(example, kept))
            return tokens

        for number, path in enumerate(progress(paths, "tokens", len(paths))):
            example = read_example(path, with_frames=False)
            self.trials.append(cut_intervals(example.trial, partial(tokens_of, number)))
            causes.append(example.shift.causes)
        self.causes = np.stack(causes)

    def relabelled(self, number: int, causes: np.ndarray) -> Intervals:
        """The same motion as a robot with these causes would have read it, and been commanded it."""
        trial, change = self.trials[number], Shift.from_causes(causes - self.causes[number])
        command, reading = (to_tensor(part, self._device) for part in (change.command, change.reading))
        states, frame_states = trial.states - reading, trial.frame_states - reading
        return trial._replace(states=states, frame_states=frame_states, commands=trial.commands - command)
