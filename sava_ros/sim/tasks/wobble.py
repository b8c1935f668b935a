"""Smooth random motion."""

import numpy as np

WAVES = 4


def smooth_noise(times: np.ndarray, channels: int, rng: np.random.Generator) -> np.ndarray:
    """[times, channels] of unit variance, changing over about a second."""
    hertz = rng.uniform(0.1, 0.8, (channels, WAVES))
    phase = rng.uniform(0, 2 * np.pi, (channels, WAVES))
    return np.sin(2 * np.pi * hertz * times[:, None, None] + phase).sum(-1) * np.sqrt(2 / WAVES)
