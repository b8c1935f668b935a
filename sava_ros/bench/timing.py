"""A measured time, and how to take several fairly."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

WARM_UP_CALLS, LEAST_CALLS, TURN_SECONDS = 2, 5, 0.05


@dataclass(frozen=True)
class Timing:
    name: str
    p50_ms: float
    p99_ms: float
    details: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, seconds: Sequence[float] | np.ndarray, **details: float) -> "Timing":
        usual, worst = (1000 * np.percentile(seconds, [50, 99])).round(3).tolist()
        return cls(name, usual, worst, {"samples": len(seconds), **details})


def race(calls: Mapping[str, Callable[[], object]], seconds: float) -> list[Timing]:
    """They take turns, so that a busy spell of the machine falls on all alike."""
    taken: dict[str, list[float]] = {name: [] for name in calls}
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline or min(map(len, taken.values())) < WARM_UP_CALLS + LEAST_CALLS:
        for name, call in calls.items():
            turn_ends = time.perf_counter() + TURN_SECONDS
            while (began := time.perf_counter()) < turn_ends:
                call()
                taken[name].append(time.perf_counter() - began)
    return [Timing.of(name, own[WARM_UP_CALLS:]) for name, own in taken.items()]
