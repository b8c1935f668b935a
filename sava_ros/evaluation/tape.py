"""Drives the simulator in lockstep, and keeps what a recorder would."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sava_ros.data.images import as_recorded, shrink_views
from sava_ros.data.trial import ACTION_HZ, STEPS_PER_FRAME, Trial
from sava_ros.robot.timing import COMMAND_HZ
from sava_ros.safety.follower import Follower
from sava_ros.sim.simulation import Simulation


class Exposure(NamedTuple):
    tick: int
    views: np.ndarray
    reading: np.ndarray


class Tape:
    """Steps the simulator through a driver's limits, keeping readings and commands at the action rate."""

    def __init__(self, simulation: Simulation, image_size: int, first_frame: int = 0) -> None:
        self._simulation, self._image_size = simulation, image_size
        self._first_frame = first_frame
        self._states: list[np.ndarray] = []
        self._commands: list[np.ndarray] = []
        self._frames: dict[int, Exposure] = {}
        self._newest: Exposure | None = None
        self.ticks = 0
        self._waited = 0
        self._follower = Follower(simulation.robot.joints, simulation.held)

    @property
    def now(self) -> float:
        return self.ticks / COMMAND_HZ

    def views(self) -> np.ndarray:
        return shrink_views(self._exposure(age=0).views, self._image_size)

    def _exposure(self, age: int) -> Exposure:
        """At most `age` ticks old. Rendering is a trial's largest cost, so the policy and the recording share one."""
        if self._newest is None or self.ticks - self._newest.tick > age:
            self._newest = Exposure(self.ticks, self._simulation.render(), self._simulation.read())
        return self._newest

    def wait(self) -> None:
        """A tick before the first command. A recording starts with that command."""
        self._simulation.step(self._follower.command)
        self.ticks += 1
        self._waited += 1

    def send(self, command: np.ndarray) -> None:
        step = len(self._states)
        if (self.ticks - self._waited) * ACTION_HZ >= step * COMMAND_HZ:
            self._states.append(self._simulation.read())
            self._commands.append(command)
            if step % STEPS_PER_FRAME == self._first_frame:
                self._frames[step] = self._exposure(age=1)
        self._simulation.step(self._follower.take(self._follower.stride_towards(command)))
        self.ticks += 1

    def play(self, actions: Iterable[np.ndarray], start: np.ndarray) -> None:
        """Send a script, interpolated to the command rate."""
        for step, action in enumerate(actions):
            while (ahead := step - self.ticks * ACTION_HZ / COMMAND_HZ) >= 0:
                self.send(action + ahead * (start - action))
            start = action

    def trial(self) -> Trial:
        _, views, readings = zip(*self._frames.values(), strict=True)
        frames = np.stack([shrink_views(map(as_recorded, frame), self._image_size) for frame in views])
        steps = np.array(list(self._frames))
        return Trial(np.array(self._states), np.array(self._commands), frames, steps, np.array(readings))
