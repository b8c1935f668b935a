"""Joins a chunk to the actions that are already committed, without a kink."""

from functools import cache

import numpy as np

# Against the cost of leaving the plan. A policy would begin each correction abruptly, at the seam.
JERK_COST, SEAM_ACCELERATION_COST = 1.0, 3.0


@cache
def _smoother(length: int, committed: int) -> np.ndarray:
    jerk, over_the_seam = np.diff(np.eye(length), 3, axis=0), np.diff(np.eye(length), 2, axis=0)[:committed]
    cost = np.eye(length) + JERK_COST * jerk.T @ jerk + SEAM_ACCELERATION_COST * over_the_seam.T @ over_the_seam
    cost[:committed] = np.eye(length)[:committed]
    return np.linalg.inv(cost)[committed:]


def smooth_seam(chunk: np.ndarray, committed: int) -> np.ndarray:
    """The nearest chunk that eases in and has little jerk. Its committed actions are kept, and so is a steady speed."""
    return np.concatenate([chunk[:committed], _smoother(len(chunk), committed) @ chunk])
