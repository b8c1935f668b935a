"""Joins a chunk to the actions that are already committed, without a kink."""

from functools import cache

import numpy as np

# Against the cost of leaving the plan. A policy would begin each correction abruptly, at the seam.
JERK_COST, SEAM_ACCELERATION_COSTS = 3.0, (11.0, 4.0)  # into the first new action, and the second


@cache
def _smoother(length: int, committed: int) -> np.ndarray:
    acceleration, jerk = (np.diff(np.eye(length), order, axis=0) for order in (2, 3))
    cost = np.eye(length) + JERK_COST * jerk.T @ jerk
    for row, weight in zip(acceleration[:committed][::-1], SEAM_ACCELERATION_COSTS[::-1], strict=False):
        cost += weight * np.outer(row, row)
    cost[:committed] = np.eye(length)[:committed]
    return np.linalg.inv(cost)[committed:]


def smooth_seam(chunk: np.ndarray, committed: int) -> np.ndarray:
    """The nearest chunk that eases in and has little jerk. Its committed actions are kept, and so is a steady speed."""
    return np.concatenate([chunk[:committed], _smoother(len(chunk), committed) @ chunk])
