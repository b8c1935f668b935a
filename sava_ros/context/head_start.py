"""Reads a trial's bag and embeds its frames while it is being recorded, so that little is left for the report."""

import os
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

import numpy as np

from sava_ros.context.frame_tokens import FrameTokens
from sava_ros.context.screening import FRAMES_FOR_PLACES, camera_swaps
from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.reader import read_bag
from sava_ros.data.mapping import Mapping
from sava_ros.data.trial import Trial
from sava_ros.errors import DataError
from sava_ros.model.encoder.intervals import MAX_INTERVALS
from sava_ros.model.model import Model

FRAMES_BEFORE_THE_START = 2
NICER = 7  # than the encoder: it gives way to the recorder, and still keeps up on a busy core


class HeadStart:
    def __init__(self, model: Model, trial_id: int, bag: Path) -> None:
        self.trial_id, self.tokens = trial_id, FrameTokens(model)
        self._card, self._finished, self._frames = model.card, Event(), 0
        self._trial: Trial | None = None
        self._thread = Thread(target=self._follow, args=[bag], daemon=True)
        self._thread.start()

    def finish(self) -> Trial | None:
        """Call it once nothing more will be written. None if anything was amiss: reading it again says what."""
        self._finished.set()
        self._thread.join()
        return self._trial

    def _follow(self, path: Path) -> None:
        os.nice(NICER)  # on Linux, for this thread alone
        robot, size = self._card.robot, self._card.architecture.image_size
        with suppress(DataError, OSError):
            bag = Bag(path, self._finished)
            self._trial = read_bag(bag, robot, Mapping(), size, most_frames=MAX_INTERVALS, on_frame=self._embed).trial

    def _embed(self, views: np.ndarray) -> None:
        self._frames += 1
        is_early = self._card.method == "grounded" and self._frames <= FRAMES_BEFORE_THE_START + FRAMES_FOR_PLACES
        self.tokens(np.stack([views, *(views[order] for order in camera_swaps(len(views)).values() if is_early)]))
