"""What the simulator needs to know about a task."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

import mujoco
import numpy as np

ASSETS = Path(__file__).parent / "assets"


class Task(ABC):
    name: ClassVar[str]
    robot: ClassVar[str]
    instruction: ClassVar[str]
    time_limit: ClassVar[float]
    home: ClassVar[np.ndarray]

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self.model, self.data = model, data

    @abstractmethod
    def place_objects(self, rng: np.random.Generator) -> None:
        """Draw a new scene and forget the last one's progress."""

    @abstractmethod
    def knock_away(self, rng: np.random.Generator) -> None:
        """Send the object flying, as a passer-by might."""

    @abstractmethod
    def judge(self) -> bool:
        """Whether the task is done. Called several times a second, as history matters."""

    @abstractmethod
    def miss(self) -> float:
        """Metres between the object and its goal."""

    @abstractmethod
    def expert(self, hz: int, wobble: float, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the action that an expert intends, and a disturbed one to send in its place."""
