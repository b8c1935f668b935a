"""The durable record of a station's trials: a numbered folder each, with a bag and an outcome."""

import os
import shutil
from pathlib import Path
from typing import Literal

from sava_ros.errors import RefusedError
from sava_ros.files import read_record, write_atomically
from sava_ros.robot.description import Settings

LEAST_FREE_BYTES = 200e6
Phase = Literal["started", "held", "succeeded", "failed", "probed", "aborted"]
Commander = Literal["policy", "injection", "probe", "teleoperator", "bag", "unknown"]


class TrialRecord(Settings):
    format: Literal["sava-trial-record"] = "sava-trial-record"
    version: Literal[1, 2] = 2
    id: int
    phase: Phase
    reason: str = ""
    time_limit: float
    commander: Commander = "unknown"  # version 1 did not say

    @property
    def is_open(self) -> bool:
        return self.phase in ("started", "held")

    @property
    def is_training_data(self) -> bool:
        return self.commander == "injection" or (self.commander == "teleoperator" and self.phase == "succeeded")

    @property
    def verdict(self) -> Literal["failed", "succeeded", "probed"] | None:
        """For a trial that the encoder is to look at."""
        if self.phase == "succeeded":  # one of version 1 may be from before a repair and its reset
            return self.phase if self.commander in ("policy", "bag") else None
        return self.phase if self.phase == "failed" or self.phase == "probed" else None


class Ledger:
    def __init__(self, data_dir: Path) -> None:
        self._folder, self._counter = data_dir / "trials", data_dir / "last_trial_id"

    def bag(self, trial_id: int) -> Path:
        return self._folder / f"{trial_id:06}" / "bag"

    def records(self, after: int = 0) -> list[TrialRecord]:
        return list(filter(None, (self.record(number) for number in self._numbers() if number > after)))

    def record(self, trial_id: int) -> TrialRecord | None:
        path = self.bag(trial_id).with_name("trial.json")
        return read_record(path, TrialRecord) if path.exists() else None

    def with_bags(self) -> list[int]:
        return [number for number in self._numbers() if self.bag(number).is_dir()]

    def require_room(self) -> None:
        if (free := shutil.disk_usage(self._folder.parent).free) < LEAST_FREE_BYTES:
            raise RefusedError(
                f"the disk under {self._folder} is full ({free // 10**6} MB left); delete old trials, or set quota:="
            )

    def next_id(self) -> int:
        """Taken from a counter, so that deleting old trials never brings an id back."""
        number = max([read_record(self._counter, int) if self._counter.exists() else 0, *self._numbers()]) + 1
        write_atomically(self._counter, str(number).encode())
        return number

    def write(self, record: TrialRecord) -> None:
        write_atomically(self.bag(record.id).with_name("trial.json"), record.model_dump_json().encode())

    def _numbers(self) -> list[int]:
        return sorted(map(int, filter(str.isdecimal, os.listdir(self._folder)))) if self._folder.is_dir() else []  # noqa: PTH208
