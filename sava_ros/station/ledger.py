"""The durable record of a station's trials: a numbered folder each, with a bag and an outcome."""

from pathlib import Path
from typing import Literal

from sava_ros.files import read_record, write_atomically
from sava_ros.robot.description import Settings

Phase = Literal["started", "held", "succeeded", "failed", "aborted"]


class TrialRecord(Settings):
    format: Literal["sava-trial-record"] = "sava-trial-record"
    version: Literal[1] = 1
    id: int
    phase: Phase
    reason: str = ""
    time_limit: float

    @property
    def is_open(self) -> bool:
        return self.phase in ("started", "held")


class Ledger:
    def __init__(self, data_dir: Path) -> None:
        self._folder, self._counter = data_dir / "trials", data_dir / "last_trial_id"

    def bag(self, trial_id: int) -> Path:
        return self._folder / f"{trial_id:06}" / "bag"

    def records(self, after: int = 0) -> list[TrialRecord]:
        paths = {
            int(path.parent.name): path for path in self._folder.glob("[0-9]*/trial.json") if path.parent.name.isdigit()
        }
        return [read_record(paths[number], TrialRecord) for number in sorted(paths) if number > after]

    def next_id(self) -> int:
        """Taken from a counter, so that deleting old trials never brings an id back."""
        taken = [int(path.name) for path in self._folder.glob("[0-9]*") if path.name.isdigit()]
        number = max([read_record(self._counter, int) if self._counter.exists() else 0, *taken]) + 1
        write_atomically(self._counter, str(number).encode())
        return number

    def write(self, record: TrialRecord) -> None:
        write_atomically(self.bag(record.id).with_name("trial.json"), record.model_dump_json().encode())
