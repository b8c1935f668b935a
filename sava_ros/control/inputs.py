"""The policy's newest readings and frames, and whether they can be trusted."""

from typing import Any

import numpy as np

from sava_ros.control.stream_watch import StreamWatch
from sava_ros.data.images import check_image
from sava_ros.data.joints import SIMULATED, mentions_any, positions_by_name
from sava_ros.data.plausibility import SHIFTS_OF_MARGIN
from sava_ros.errors import DataError
from sava_ros.model.card import Card
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import image_topic, state_topic


class Inputs:
    def __init__(self, robot: Robot, card: Card, images: str = "raw") -> None:
        self._groups = {group: (robot.names_in(group), robot.span_of(group)) for group in robot.groups}
        self._simulation_only = card.trained_on == "simulation"
        # A reading this far out is in other units, or from another robot.
        margin = SHIFTS_OF_MARGIN * robot.vector("max_shift")
        self._lowest, self._highest = card.robot.vector("lower") - margin, card.robot.vector("upper") + margin
        self._image_topics = {camera: image_topic(camera, images) for camera in robot.cameras}
        topics = [*map(state_topic, robot.groups), *self._image_topics.values()]
        self.watches = {topic: StreamWatch(topic) for topic in topics}
        self._stamps: dict[str, tuple[int, int]] = {}
        self.reading, self.misreading = np.zeros((2, len(robot.joints)))  # the second is an injected one
        # Messages: most are never looked at, so decoding is left to whoever does.
        self.images: dict[str, Any] = dict.fromkeys(robot.cameras)

    def take_joints(self, group: str, message: Any, now: float) -> bool:
        """Whether `reading` has it."""
        (names, span), watch = self._groups[group], self.watches[state_topic(group)]
        if not mentions_any(message, names):
            watch.hint = f"its messages have none of {', '.join(names)}"
            return False
        try:
            positions = positions_by_name(message, names)
            if self._simulation_only and message.header.frame_id != SIMULATED:
                raise DataError("this model was trained only in simulation, and these readings are not simulated")
            if (outside := (positions < self._lowest[span]) | (positions > self._highest[span])).any():
                raise DataError(f"{names[outside.argmax()]} reads {positions[outside][0]:.3g}, far outside its range")
            self.reading[span] = positions - self.misreading[span]
            self._note(watch, message, now)
        except DataError as error:
            watch.spoil(str(error))
            return False
        return True

    def take_image(self, camera: str, message: Any, now: float) -> None:
        watch = self.watches[self._image_topics[camera]]
        try:
            check_image(message)
            self.images[camera] = message
            self._note(watch, message, now)
        except DataError as error:
            watch.spoil(str(error))

    def problem(self, now: float) -> str:
        return next(filter(None, (watch.problem(now) for watch in self.watches.values())), "")

    def image_ages(self, now: float) -> list[float]:
        return [now - self.watches[topic].received_at for topic in self._image_topics.values()]

    def all_newer_than(self, moment: float) -> bool:
        return all(watch.received_at > moment for watch in self.watches.values())

    def _note(self, watch: StreamWatch, message: Any, now: float) -> None:
        """A repeated stamp is a frozen sensor's last message, sent again. Zero means unstamped."""
        stamp = message.header.stamp.sec, message.header.stamp.nanosec
        if stamp == (0, 0) or stamp != self._stamps.get(watch.topic):
            watch.arrived(now)
        self._stamps[watch.topic] = stamp
