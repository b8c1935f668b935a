"""The episodes under a path: a LeRobot data set, a bag, or a folder of bags."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from sava_ros.data.bags.bag import STORAGE
from sava_ros.data.bags.reader import read_bag
from sava_ros.data.lerobot.catalogue import Catalogue, is_data_set
from sava_ros.data.lerobot.reader import EpisodeReader
from sava_ros.data.mapping import Mapping
from sava_ros.data.plausibility import require_plausible
from sava_ros.data.trial import Recording
from sava_ros.errors import DataError
from sava_ros.files import read_record
from sava_ros.robot.description import Robot
from sava_ros.station.ledger import TrialRecord

LEAST_STEPS = 15


@dataclass(frozen=True)
class Episode:
    name: str
    read: Callable[[int, float], Recording]  # at an image size, or 0 for no frames, and a frame rate


def find_bags(path: Path) -> list[Path]:
    if not path.exists():
        raise DataError(f"there is no {path}")
    if path.is_file():
        return [path]
    return sorted({file.parent for file in path.rglob("*") if STORAGE.fullmatch(file.name)})


def outcome_of(bag: Path) -> str:
    """Empty for a bag that no station recorded."""
    record = bag.with_name("trial.json") if bag.name else bag
    return read_record(record, TrialRecord).phase if record.is_file() else ""


def demonstrations_in(path: Path, robot: Robot, mapping: Mapping) -> Iterator[Episode]:
    """Reading one raises DataError if it is unusable."""

    def checked(read: Callable[[int, float], Recording], size: int, hz: float) -> Recording:
        recording = read(size, hz)
        if len(recording.trial.states) < LEAST_STEPS:
            raise DataError("it lasts under half a second")
        require_plausible(recording.trial, robot, mapping)
        return recording

    def succeeded(bag: Path, size: int, hz: float) -> Recording:
        if (outcome := outcome_of(bag)) not in ("", "succeeded"):
            raise DataError(f"it is a trial that was not reported as a success ({outcome})")
        return read_bag(bag, robot, mapping, size, hz)

    if is_data_set(path):
        catalogue = Catalogue(path)
        reader = EpisodeReader(catalogue, robot, mapping)
        for entry in catalogue.entries:
            yield Episode(f"episode {entry.index}", partial(checked, partial(reader.read, entry)))
    elif bags := find_bags(path):
        yield from (Episode(str(bag), partial(checked, partial(succeeded, bag))) for bag in bags)
    else:
        raise DataError(f"{path} holds no bag, and is no LeRobot data set (it has no meta/info.json)")


def describe_offsets(offsets: np.ndarray, robot: Robot, noticeable: float = np.radians(0.5)) -> dict[str, float]:
    """In degrees, for the joints that have one."""
    pairs = zip(robot.joint_names, offsets, strict=True)
    return {name: round(float(np.degrees(offset)), 2) for name, offset in pairs if abs(offset) > noticeable}
