"""A file that another process is still writing."""

from io import RawIOBase
from pathlib import Path
from threading import Event
from typing import Any

POLL_SECONDS = 0.05


class GrowingFile(RawIOBase):
    """At its end a read waits for more, until `finished` is set."""

    def __init__(self, path: Path, finished: Event) -> None:
        self._file, self._finished = path.open("rb", buffering=0), finished

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            was_finished = self._finished.is_set()
            if (count := self._file.readinto(buffer) or 0) or was_finished:
                return count
            self._finished.wait(POLL_SECONDS)

    def close(self) -> None:
        self._file.close()
        super().close()
