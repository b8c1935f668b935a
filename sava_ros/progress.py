"""Progress bars, on stderr."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

from sava_ros import cluster

T = TypeVar("T")


def progress(items: Iterable[T], title: str, total: int, done: int = 0) -> "tqdm[T]":
    quiet = cluster.rank() > 0 or not total
    # A log file needs a line now and then, not ten a second.
    return tqdm(
        items, title, total, initial=done, mininterval=0.1 if sys.stderr.isatty() else 20, maxinterval=60, disable=quiet
    )
