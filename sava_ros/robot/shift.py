"""Miscalibration (Eq. 1 and 2): a joint goes to `target + command` and reads `position - reading`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sava_ros.errors import ConfigError
from sava_ros.files import read_settings
from sava_ros.robot.description import Robot, Settings

KINDS = ("none", "bias", "encoder", "mixed")
PROTOCOL_DEGREES = 4.0
MAX_FILE_SHIFT = 0.5


@dataclass(frozen=True)
class Shift:
    """Both arrays are [..., joints], in the joints' own units."""

    command: np.ndarray
    reading: np.ndarray

    @classmethod
    def zero(cls, robot: Robot) -> "Shift":
        return cls(np.zeros(len(robot.joints)), np.zeros(len(robot.joints)))

    @classmethod
    def from_causes(cls, causes: np.ndarray) -> "Shift":
        bias, offset = np.split(causes, 2, axis=-1)
        return cls(bias + offset, offset)

    @property
    def causes(self) -> np.ndarray:
        """Actuation bias then encoder offset, [..., 2 * joints]: what the encoder estimates."""
        return np.concatenate([self.command - self.reading, self.reading], axis=-1)

    def by_joint(self, robot: Robot) -> dict[str, dict[str, float]]:
        """As an entry of a shift file."""
        return {part: dict(zip(robot.joint_names, values.tolist(), strict=True)) for part, values in vars(self).items()}

    def precompensate(self, states: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What this robot reads, and must be sent, to move as a calibrated one did."""
        return states - self.reading, actions - self.command


def draw_shift(kind: str, bounds: np.ndarray, rng: np.random.Generator) -> Shift:
    """Each joint uniform within its bound."""
    delta = rng.uniform(-bounds, bounds) * (kind != "none")
    misread = rng.random(delta.shape) < {"none": 0.0, "bias": 0.0, "encoder": 1.0, "mixed": 0.5}[kind]
    return Shift(delta, delta * misread)


def draw_training_shifts(robot: Robot, count: int, rng: np.random.Generator) -> Shift:
    """Every kind, out to each joint's `max_shift`, with small shifts as common as large ones."""
    size = rng.choice([0.0, 0.15, 0.5, 0.5, 0.5, 0.75, 1.0, 1.0], (count, 1))
    delta = rng.uniform(-1, 1, (count, len(robot.joints))) * size * robot.vector("max_shift")
    misread = rng.random(delta.shape) < rng.choice([0.0, 0.5, 1.0], (count, 1))
    return Shift(delta, delta * misread)


class ShiftEntry(Settings):
    command: dict[str, float] = {}
    reading: dict[str, float] = {}


def read_shifts(path: Path, robot: Robot) -> list[Shift]:
    def as_vector(offsets: dict[str, float]) -> np.ndarray:
        for name, offset in offsets.items():
            if name not in robot.joint_names:
                raise ConfigError(f"{path}: no joint {name!r}; {robot.name} has {', '.join(robot.joint_names)}")
            if abs(offset) > MAX_FILE_SHIFT:
                raise ConfigError(f"{path}: {name} is {offset}, over {MAX_FILE_SHIFT}; shifts are in radians")
        return np.array([offsets.get(name, 0.0) for name in robot.joint_names])

    entries = read_settings(path, list[ShiftEntry])
    if not entries:
        raise ConfigError(f"{path} lists no shift")
    return [Shift(as_vector(entry.command), as_vector(entry.reading)) for entry in entries]


def episode_shifts(
    kind_or_file: str, robot: Robot, seed: int, count: int | None, degrees: float = PROTOCOL_DEGREES
) -> list[Shift]:
    """The protocol's shifts. A seed gives every kind the same magnitudes; `None` takes a whole file."""
    if kind_or_file in KINDS:
        bounds = np.radians(degrees) * robot.revolute
        return [draw_shift(kind_or_file, bounds, np.random.default_rng([seed, i, 1])) for i in range(count or 100)]
    path = Path(kind_or_file).expanduser()
    if not path.is_file():
        raise ConfigError(f"shift {kind_or_file!r} is neither a file nor one of: {', '.join(KINDS)}")
    shifts = read_shifts(path, robot)
    if count and count > len(shifts):
        raise ConfigError(f"{path} has {len(shifts)} shifts, fewer than the {count} episodes asked for")
    return shifts[:count]
