"""What a station's faults tend to be like, and so what a noisy measurement of them most likely means.

A joint seldom has both faults, and a station's joints tend to share one kind. So a clear bias makes
a doubtful offset less believable, while a clear offset is believed whatever else is there.
"""

import numpy as np

# For each kind of station, the share of its joints with no fault, an encoder offset, a bias, or both.
STATIONS = np.array([[0.1, 0.01, 0.88, 0.01], [0.1, 0.88, 0.01, 0.01], [0.1, 0.44, 0.44, 0.02], [0.1, 0.1, 0.1, 0.7]])
# Standard deviations, as shares of `max_shift`.
FAULTY, SOUND = 0.5, 0.015
_SIZES = np.array([[SOUND, SOUND], [SOUND, FAULTY], [FAULTY, SOUND], [FAULTY, FAULTY]])


def posterior(
    measured: np.ndarray, variance: np.ndarray, max_shift: np.ndarray, correlation: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of the causes, all [2 * joints]. `correlation` is of the offsets' errors."""
    measured, variance = measured.reshape(2, -1), variance.reshape(2, -1)
    prior = (_SIZES[..., None] * max_shift) ** 2  # [fault, cause, joint]
    total = prior + variance
    fit = np.log(STATIONS[..., None]) - 0.5 * (measured**2 / total + np.log(total)).sum(1)  # [station, fault, joint]
    of_joints = np.logaddexp.reduce(fit, axis=1, keepdims=True)
    of_stations = of_joints.sum(2, keepdims=True)
    weights = np.exp(fit - of_joints + of_stations - np.logaddexp.reduce(of_stations)).sum(0)[:, None]
    means = measured * prior / total
    mean = (weights * means).sum(0)
    scatter = (weights * (variance * prior / total + (means - mean) ** 2)).sum(0)
    # Shrinking each joint by itself would spoil what they say together, such as where the hand is.
    chance, sizes = weights[_SIZES[:, 1] == FAULTY, 0].sum(0), np.sqrt(variance[1])
    expected = (SOUND * (FAULTY / SOUND) ** chance * max_shift) ** 2
    together = expected * np.linalg.solve(np.diag(expected) + correlation * np.outer(sizes, sizes), measured[1])
    mean[1] = np.where(np.count_nonzero(correlation, 1) > 1, together, mean[1])
    return mean.ravel(), np.sqrt(scatter).ravel()
