"""Notices that a trial's bag is being played into the station."""

import time

from sava_ros.data.bags.joint_stream import STAMPS
from sava_ros.msg import TrialEvent
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.robot.topics import recorded

SILENCE_SECONDS = 1.0
PLAYED = "played from a bag"


class Playback:
    """It lasts from a bag's first command until its commands fall silent."""

    def __init__(self, node: StationNode) -> None:
        self.events = Inbox(node, TrialEvent, recorded("trial_event"), qos.RECENT)
        self._heard_at = float("-inf")
        self.lateness = 0  # nanoseconds from the recording to now

    @property
    def is_on(self) -> bool:
        return time.monotonic() - self._heard_at < SILENCE_SECONDS

    def begins_with(self, command: bytes, received_at: int) -> bool:
        begins, self._heard_at = not self.is_on, time.monotonic()
        if begins:
            seconds, nanoseconds = STAMPS[command[1] & 1].unpack_from(command)
            self.lateness = received_at - seconds * 10**9 - nanoseconds if seconds or nanoseconds else 0
        return begins
