"""A trial cut into intervals: one frame each, and the steps that follow it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sava_ros.data.trial import STEPS_PER_FRAME, Trial
from sava_ros.errors import DataError
from sava_ros.model.backbones import Backbone

MAX_INTERVALS = 80


class Intervals(NamedTuple):
    """Each field is [intervals, ...], or [batch, intervals, ...] once stacked."""

    tokens: Tensor  # the frame backbone's
    frame_states: Tensor
    states: Tensor
    commands: Tensor
    times: Tensor
    valid: Tensor


@torch.no_grad()
def cut_intervals(trial: Trial, backbone: Backbone) -> Intervals:
    whole = np.flatnonzero(trial.frame_steps + STEPS_PER_FRAME <= len(trial.states))
    if not len(whole):
        raise DataError("the trial is too short to tell anything")
    kept = whole[np.linspace(0, len(whole) - 1, min(len(whole), MAX_INTERVALS)).round().astype(int)]
    steps = trial.frame_steps[kept, None] + np.arange(STEPS_PER_FRAME)
    arrays = trial.frame_states[kept], trial.states[steps], trial.commands[steps], steps[:, 0] / STEPS_PER_FRAME
    frame_states, states, commands, times = (torch.from_numpy(array).float() for array in arrays)
    tokens = backbone(torch.from_numpy(trial.frames[kept]))
    return Intervals(tokens, frame_states, states, commands, times, torch.ones(len(kept), dtype=torch.bool))


def stack_intervals(trials: list[Intervals]) -> Intervals:
    """Shorter trials are padded with intervals that `valid` masks."""
    return Intervals(*(pad_sequence(list(field), batch_first=True) for field in zip(*trials, strict=True)))
