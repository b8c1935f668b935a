"""Subscriptions that a timer empties. Waking rclpy's executor for each message costs several times as much."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile

from sava_ros.nodes.wiring.qos import NEWEST


class Unwatched(ReentrantCallbackGroup):
    """The executor leaves this group's members out of its wait set."""

    def can_execute(self, entity: object) -> bool:
        return False


class Inbox:
    def __init__(self, node: Node, kind: type, topic: str, qos: QoSProfile, raw: bool = False) -> None:
        subscription = node.create_subscription(kind, topic, lambda _: None, qos, callback_group=Unwatched())
        self._node, self._subscription = node, subscription
        self._handle, self._kind, self._raw, self._depth = subscription.handle, kind, raw, qos.depth

    @property
    def has_publisher(self) -> bool:
        return bool(self._subscription.get_publisher_count())

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)

    def with_details(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        """What is waiting, oldest first, with rclpy's `MessageInfo`. A flood cannot keep the caller here."""
        with self._handle:
            for _ in range(self._depth):
                if (taken := self._handle.take_message(self._kind, self._raw)) is None:
                    return
                yield taken

    def __iter__(self) -> Iterator[Any]:
        return (message for message, _ in self.with_details())


class Glance:
    """A topic's newest message. It subscribes only while it is wanted, so its publisher pays nothing otherwise."""

    def __init__(self, node: Node, kind: type, topic: str, qos: QoSProfile = NEWEST) -> None:
        self._open = partial(Inbox, node, kind, topic, qos)
        self._inbox: Inbox | None = None
        self._newest: tuple[float, Any] = float("-inf"), None

    def look(self, is_wanted: bool, accept: Callable[[Any], bool] = bool) -> None:
        if is_wanted:
            self._inbox = self._inbox or self._open()
            for message in filter(accept, self._inbox):
                self._newest = time.monotonic(), message
        elif self._inbox:
            self._inbox.close()
            self._inbox = None

    def newest(self, seconds: float) -> Any:
        """None if it is older than that. Any thread may ask."""
        taken_at, message = self._newest
        return message if time.monotonic() - taken_at < seconds else None
