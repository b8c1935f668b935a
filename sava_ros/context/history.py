"""What each trial measured, one line each, kept for good. It shows wear, and decides nothing."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from sava_ros.context.memory import Outcome
from sava_ros.robot.description import Settings


class Entry(Settings):
    version: Literal[1] = 1
    trial: int
    time: float
    outcome: Outcome
    model_id: str
    refusal: str = ""
    causes: list[float] = []
    spread: list[float] = []


class History:
    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / "history.jsonl"

    def append(self, entry: Entry) -> None:
        """The line begins with its break, which also ends one that a crash left open."""
        with self._path.open("ab") as file:
            file.write(b"\n" + entry.model_dump_json().encode())
            file.flush()
            os.fsync(file.fileno())

    def entries(self, count: int) -> list[Entry]:
        """The newest, oldest first. A trial that a crash had encoded twice is there once."""
        found: dict[int, Entry] = {}
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            for line in deque(file, 2 * count):
                with suppress(ValidationError):
                    entry = Entry.model_validate_json(line)
                    found[entry.trial] = entry
        return list(found.values())[-count:]
