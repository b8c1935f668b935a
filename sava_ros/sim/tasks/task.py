"""What the simulator needs to know about a task."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

import mujoco
import numpy as np

from sava_ros.sim.tasks.expert import Expert
from sava_ros.sim.tasks.hands import Hand

ASSETS = Path(__file__).parents[1] / "assets"
SCATTER, TURN = 0.03, np.radians(10)
REST_SECONDS = 0.25


class Task(ABC):
    name: ClassVar[str]
    robot: ClassVar[str]
    instruction: ClassVar[str]
    time_limit: ClassVar[float]
    home: ClassVar[np.ndarray]
    hand: ClassVar[Hand]

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self.model, self.data = model, data
        self._undone_at = 0.0

    @classmethod
    def scene(cls) -> mujoco.MjSpec:
        return mujoco.MjSpec.from_file(str(ASSETS / f"{cls.name}.xml"))

    @abstractmethod
    def place_objects(self, rng: np.random.Generator) -> None:
        """Draw a new scene and forget the last one's progress."""

    @abstractmethod
    def knock_away(self, rng: np.random.Generator) -> None:
        """Send the object flying, as a passer-by might."""

    @abstractmethod
    def is_done(self) -> bool:
        """At this moment."""

    @abstractmethod
    def miss(self) -> float:
        """Metres between the object and its goal."""

    @abstractmethod
    def expert(self) -> Expert:
        """For the scene as it stands."""

    def judge(self) -> bool:
        """Whether the task is done, and has stayed so. Called several times a second, as history matters."""
        if not self.is_done():
            self._undone_at = self.data.time
        return bool(self.data.time - self._undone_at >= REST_SECONDS)

    def scatter(self, name: str, rng: np.random.Generator) -> None:
        pose = self.data.joint(name).qpos
        pose[:2] += rng.uniform(-SCATTER, SCATTER, 2)
        half_turn = rng.uniform(-TURN, TURN) / 2
        pose[3:] = np.cos(half_turn), 0, 0, np.sin(half_turn)

    def throw(self, name: str, rng: np.random.Generator) -> None:
        self.data.joint(name).qvel[:3] = rng.choice([-1.0, 1.0]), rng.uniform(-0.3, 0.3), 0.5

    def touching(self, body: int) -> set[int]:
        pairs = self.model.geom_bodyid[self.data.contact.geom].tolist()
        return {other for pair in pairs if body in pair for other in pair} - {body}
