"""Drives the simulator in lockstep, and keeps what a recorder would."""

from collections.abc import Iterable

import numpy as np

from sava_ros.data.images import as_recorded, shrink_views
from sava_ros.data.trial import ACTION_HZ, STEPS_PER_FRAME, Trial
from sava_ros.robot.timing import COMMAND_HZ
from sava_ros.safety.follower import Follower
from sava_ros.sim.simulation import Simulation


class Tape:
    """Steps the simulator through a driver's limits, keeping readings and commands at the action rate."""

    def __init__(self, simulation: Simulation, image_size: int, first_frame: int = 0) -> None:
        self._simulation, self._image_size = simulation, image_size
        self._first_frame = first_frame
        self._states: list[np.ndarray] = []
        self._commands: list[np.ndarray] = []
        self._frames: dict[int, np.ndarray] = {}
        self._views: tuple[int, np.ndarray] | None = None
        self.ticks = 0
        self._waited = 0
        self._follower = Follower(simulation.robot.joints, simulation.held)

    @property
    def now(self) -> float:
        return self.ticks / COMMAND_HZ

    def views(self) -> np.ndarray:
        return shrink_views(self._exposure(), self._image_size)

    def _exposure(self) -> np.ndarray:
        if self._views is None or self._views[0] != self.ticks:
            self._views = self.ticks, self._simulation.render()
        return self._views[1]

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
                self._frames[step] = shrink_views(map(as_recorded, self._exposure()), self._image_size)
        self._simulation.step(self._follower.take(self._follower.stride_towards(command)))
        self.ticks += 1

    def play(self, actions: Iterable[np.ndarray], start: np.ndarray) -> None:
        """Send a script, interpolated to the command rate."""
        for step, action in enumerate(actions):
            while (ahead := step - self.ticks * ACTION_HZ / COMMAND_HZ) >= 0:
                self.send(action + ahead * (start - action))
            start = action

    def trial(self) -> Trial:
        states, steps = np.array(self._states), np.array(list(self._frames))
        return Trial(states, np.array(self._commands), np.stack(list(self._frames.values())), steps, states[steps])
