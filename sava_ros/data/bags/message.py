"""A message as a bag stores it."""

from typing import NamedTuple


class Message(NamedTuple):
    topic: str
    type: str
    received: int  # nanoseconds
    data: bytes | memoryview  # CDR. A view is good only until the next message is read


class Loss(NamedTuple):
    """Why a bag gave fewer messages than were written to it."""

    reason: str
    is_damage: bool  # and not merely a recording that was cut off
