"""The processes that `torchrun` started, or this one alone. They must share a file system."""

import os
from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
LONGEST_WAIT = timedelta(hours=24)


@cache
def _state() -> Any:
    import torch
    from accelerate import PartialState

    return PartialState(cpu=not torch.cuda.is_available(), timeout=LONGEST_WAIT)


def size() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def rank() -> int:
    return int(os.environ.get("RANK", 0)) if size() > 1 else 0


def processes_on_this_host() -> int:
    return int(os.environ.get("LOCAL_WORLD_SIZE", 1))


def own_share(jobs: Sequence[T]) -> Sequence[T]:
    return jobs[rank() :: size()]


def wait_for_all() -> None:
    if size() > 1:
        _state().wait_for_everyone()


def gather(own: list[T]) -> list[T]:
    """Undoes `own_share`: everyone gets all the results, in the jobs' order."""
    if size() == 1:
        return own
    from accelerate.utils import gather_object

    _state()
    shares = gather_object([own])
    return [shares[job % size()][job // size()] for job in range(sum(map(len, shares)))]


def add_up(tensor: Any) -> Any:
    if size() == 1:
        return tensor
    from accelerate.utils import reduce

    _state()
    return reduce(tensor, "sum")
