"""A trial cut into intervals: one frame each, and the steps that follow it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sava_ros.data.trial import STEPS_PER_FRAME, Trial, spread_evenly
from sava_ros.errors import DataError
from sava_ros.model.devices import to_tensor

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
def cut_intervals(trial: Trial, tokens_of: Callable[[np.ndarray], Tensor]) -> Intervals:
    """`tokens_of` is given the numbers of the frames that are kept."""
    whole = np.flatnonzero(trial.frame_steps + STEPS_PER_FRAME <= len(trial.states))
    if not len(whole):
        raise DataError("the trial is too short to tell anything")
    if len(whole) > 1:  # demonstrations may have more frames than a trial
        whole = whole[:: max(1, round(STEPS_PER_FRAME / max(np.median(np.diff(trial.frame_steps)), 1)))]
    kept = whole[spread_evenly(len(whole), MAX_INTERVALS)]
    steps = trial.frame_steps[kept, None] + np.arange(STEPS_PER_FRAME)
    arrays = trial.frame_states[kept], trial.states[steps], trial.commands[steps], steps[:, 0] / STEPS_PER_FRAME
    tokens = tokens_of(kept)
    frame_states, states, commands, times = (to_tensor(array, tokens.device) for array in arrays)
    return Intervals(tokens, frame_states, states, commands, times, torch.ones_like(times, dtype=torch.bool))


def stack_intervals(trials: list[Intervals]) -> Intervals:
    """Shorter trials are padded with intervals that `valid` masks."""
    return Intervals(*(pad_sequence(list(field), batch_first=True) for field in zip(*trials, strict=True)))
