"""Rollouts with their frames already through a frozen backbone."""

from pathlib import Path

import numpy as np
import torch

from sava_ros.data.examples import read_example
from sava_ros.model.backbones import Backbone
from sava_ros.model.intervals import Intervals, cut_intervals
from sava_ros.progress import progress


class Rollouts:
    def __init__(self, paths: list[Path], backbone: Backbone) -> None:
        self.trials: list[Intervals] = []
        causes = []
        for path in progress(paths, "features", len(paths)):
            example = read_example(path)
            self.trials.append(cut_intervals(example.trial, backbone))
            causes.append(example.shift.causes)
        self.causes = torch.from_numpy(np.stack(causes))
