"""One group's `JointState` messages as rows of a time and positions."""

import struct
from array import array
from typing import NamedTuple

import numpy as np

from sava_ros.data.bags.message import Message
from sava_ros.errors import DataError
from sava_ros.safety.commander import TRIAL

MAX_STAMP_ERROR = 1.0
STAMPS = struct.Struct(">4xiI"), struct.Struct("<4xiI")
AFTER_STAMP = 12
LAYOUTS_KEPT = 16


def moment_of(message: Message) -> float:
    """The header's time, unless it is zero or from another clock."""
    seconds, nanoseconds = STAMPS[message.data[1] & 1].unpack_from(message.data)
    stamp, received = seconds + nanoseconds * 1e-9, message.received * 1e-9
    return float(stamp if abs(stamp - received) < MAX_STAMP_ERROR else received)


class _Layout(NamedTuple):
    """What a publisher repeats in each message. Parsing that every time would take most of a bag's time."""

    repeated: bytes
    sender: str
    positions: struct.Struct
    places: list[int]


def _parse_layout(data: bytes, wanted: list[str | int]) -> _Layout:
    order, at = "><"[data[1] & 1], AFTER_STAMP

    def number() -> int:
        nonlocal at
        at += -at % 4 + 4
        return int(struct.unpack_from(f"{order}I", data, at - 4)[0])

    def text() -> str:
        nonlocal at
        size = number()
        at += size
        return data[at - size : at - 1].decode(errors="replace")

    sender, names, count = text(), [text() for _ in range(number())], number()
    given: dict[str | int, int] = {place: place for place in range(count)}
    given.update(zip(names, range(count), strict=False))
    absent = [str(key) for key in wanted if key not in given]
    if absent and len(absent) < len(wanted):
        raise DataError(f"no position for {', '.join(absent)}; its joints are {', '.join(names)}")
    positions = struct.Struct(f"{order}{at + (4 - at) % 8}x{count}d")
    return _Layout(data[AFTER_STAMP:at], sender, positions, [] if absent else [given[key] for key in wanted])


class JointStream:
    def __init__(self, wanted: list[str | int], is_commands: bool) -> None:
        self._wanted, self._is_commands = wanted, is_commands
        self._layouts: list[_Layout] = []
        self._rows = array("d")
        self.sender = ""

    def __bool__(self) -> bool:
        return bool(self._rows)

    def add(self, message: Message) -> None:
        data = bytes(message.data)
        for layout in self._layouts:
            if data.startswith(layout.repeated, AFTER_STAMP):
                break
        else:
            self._layouts = [layout := _parse_layout(data, self._wanted), *self._layouts[:LAYOUTS_KEPT]]
        if not layout.places:  # on a shared topic, it is another group's
            return
        if self._is_commands and layout.sender != self.sender:
            # The drivers obeyed the trial's policy alone: not a stranger, nor the last trial's hold.
            if layout.sender.startswith(TRIAL):
                del self._rows[:]
            elif self.sender.startswith(TRIAL):
                return
        self.sender, positions = layout.sender, layout.positions.unpack_from(data)
        self._rows.append(moment_of(message))
        self._rows.extend([positions[place] for place in layout.places])

    def rows(self) -> np.ndarray:
        """In order of time."""
        rows = np.frombuffer(self._rows).reshape(-1, 1 + len(self._wanted))
        if not np.isfinite(rows).all():
            raise DataError("a position is not finite")
        if (np.diff(rows[:, 0]) < 0).any():
            rows = rows[rows[:, 0].argsort(kind="stable")]
        if self._is_commands and self.sender.startswith(TRIAL):
            # `ros2 bag record` goes on through the hold that follows a trial.
            changes = np.flatnonzero((rows[:, 1:] != rows[-1, 1:]).any(1))
            rows = rows[: changes[-1] + 2] if len(changes) else rows
        return rows
