"""Frames wait on disk, so that a long recording takes no more memory than a short one."""

import math
import os
import tempfile
import weakref
from collections.abc import Sequence

import numpy as np


class FrameSpool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._shape: tuple[int, ...] = ()

    def keep(self, view: np.ndarray) -> int:
        """Returns its place. Every view must have the same shape."""
        self._shape, place = view.shape, self._file.tell()
        self._file.write(view.tobytes())
        return place

    def view(self, place: int) -> np.ndarray:
        return np.frombuffer(os.pread(self._file.fileno(), math.prod(self._shape), place), np.uint8).reshape(
            self._shape
        )

    def gather(self, places: Sequence[Sequence[int]]) -> np.ndarray:
        """[frames, views, ...], mapped from disk."""
        start = self._file.tell()
        for frame in places:
            for place in frame:
                self._file.write(self.view(place).data)
        return np.memmap(self._file, np.uint8, "r", start, (len(places), len(places[0]), *self._shape))
