"""One episode of a LeRobot data set as the trial that the models take."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow
from pyarrow import parquet

from sava_ros.data.frame_spool import FrameSpool
from sava_ros.data.images import shrink_views
from sava_ros.data.lerobot.catalogue import SIMULATED_MARK, Catalogue, Entry
from sava_ros.data.lerobot.videos import LazyFrame, last_moment, stored_image, video_frames
from sava_ros.data.mapping import Mapping
from sava_ros.data.trial import ACTION_HZ, FRAME_HZ, Recording, Trial, resample
from sava_ros.errors import ConfigError, DataError
from sava_ros.robot.description import Robot

LONGEST_REPEAT = 0.25


def _table(entry: Entry, columns: list[str]) -> pyarrow.Table:
    if not entry.data.is_file():
        raise DataError("its data file is missing")
    try:
        table = parquet.read_table(entry.data, columns=columns, filters=[("episode_index", "==", entry.index)])
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(f"cannot read {entry.data}: {str(error).splitlines()[0]}") from error
    if len(table) != entry.length or not entry.length:
        raise DataError(f"it has {len(table)} rows, and the data set lists {entry.length}")
    return table


def require_whole(catalogue: Catalogue, entry: Entry, cameras: list[str]) -> np.ndarray:
    """Its timestamps, if all of its rows and frames are there."""
    times = _table(entry, ["timestamp"])["timestamp"].to_numpy().astype(float)
    if not (np.diff(times) > 0).all():
        raise DataError("its timestamps do not increase")
    for camera in entry.videos.keys() & cameras:
        path, start = entry.videos[camera]
        if not path.is_file():
            raise DataError(f"its video from {camera} is missing")
        if last_moment(path) < start + times[-1] - 0.5 / catalogue.info.fps:
            raise DataError(f"its video from {camera} ends early")
    return times


class EpisodeReader:
    """A mapping that does not fit the data set is refused here, before any episode is read."""

    def __init__(self, catalogue: Catalogue, robot: Robot, mapping: Mapping) -> None:
        self._catalogue, self._robot, self._mapping = catalogue, robot, mapping
        self._cameras = [mapping.cameras.get(name, f"observation.images.{name}") for name in robot.cameras]
        if absent := [camera for camera in self._cameras if camera not in catalogue.cameras]:
            found = ", ".join(catalogue.cameras) or "none"
            raise ConfigError(f"{catalogue.root} has no camera {absent[0]}; it has {found}. Name them in a mapping")
        self._columns = [self._find_joints(key) for key in (mapping.state, mapping.action)]

    def read(self, entry: Entry, image_size: int, frame_hz: float = FRAME_HZ) -> Recording:
        """An `image_size` of 0 leaves the frames out."""
        stamps = require_whole(self._catalogue, entry, self._cameras)
        # Timestamps are float32, and their rounding would show in a resampled joint.
        times = np.round((stamps - stamps[0]) * self._catalogue.info.fps, 2) / self._catalogue.info.fps
        states, commands = (
            self._mapping.convert(self._joints(entry, *columns), self._robot, is_command)
            for is_command, columns in zip((False, True), self._columns, strict=True)
        )
        steps = np.arange(int(times[-1] * ACTION_HZ + 1e-6) + 1) / ACTION_HZ
        rows, frames = self._frames(entry, stamps, image_size, frame_hz) if image_size else ([], np.empty(0))
        frame_steps = np.round(times[rows] * ACTION_HZ).astype(int).clip(max=len(steps) - 1)
        trial = Trial(
            resample(times, states, steps), resample(times, commands, steps), frames, frame_steps, states[rows]
        )
        return Recording(trial, entry.instruction, simulated=(self._catalogue.root / SIMULATED_MARK).exists())

    def _find_joints(self, key: str | tuple[str, ...]) -> tuple[list[str], list[int]]:
        """The columns, and each of the robot's joints' place along them."""
        columns, features = [key] if isinstance(key, str) else list(key), self._catalogue.info.features
        if absent := [column for column in columns if column not in features]:
            raise ConfigError(f"{self._catalogue.root} has no column {absent[0]}; it has {', '.join(features)}")
        names: list[str] = []
        for column in columns:
            size, own = int(np.prod(features[column].shape)), features[column].flat_names
            names += own if len(own) == size else [f"{column}[{place}]" for place in range(size)]
        places = {key: place for place, name in enumerate(names) for key in (name, place)}
        wanted = self._mapping.sources(self._robot.joint_names)
        if unplaced := [name for name in wanted if name not in places or names.count(str(name)) > 1]:
            found = ", ".join(names)
            raise ConfigError(
                f"{' + '.join(columns)} has no one joint {unplaced[0]!r}; it has {found}. Name them in a mapping"
            )
        return columns, [places[name] for name in wanted]

    def _joints(self, entry: Entry, columns: list[str], places: list[int]) -> np.ndarray:
        table = _table(entry, columns)
        try:
            parts = [np.array(table[column].to_pylist(), float).reshape(len(table), -1) for column in columns]
            return np.hstack(parts)[:, places]
        except (ValueError, IndexError) as error:
            raise DataError(f"{' + '.join(columns)} does not have the shape that the data set lists") from error

    def _views(self, entry: Entry, camera: str, stamps: np.ndarray) -> Iterator[LazyFrame]:
        if camera in entry.videos:
            path, start = entry.videos[camera]
            return video_frames(path, start + stamps, 0.5 / self._catalogue.info.fps)
        return (partial(stored_image, (cell.as_py() or {}).get("bytes")) for cell in _table(entry, [camera])[camera])

    def _frames(self, entry: Entry, stamps: np.ndarray, size: int, hz: float) -> tuple[list[int], np.ndarray]:
        """A frame that only repeats the one before is older than its row's joints, so the next new one is taken."""
        spool, rows, places, due_at = FrameSpool(), [], [], stamps[0]
        previous: tuple[LazyFrame, ...] = ()
        for row, views in enumerate(
            zip(*(self._views(entry, camera, stamps) for camera in self._cameras), strict=True)
        ):
            if (late := stamps[row] - due_at) > -1e-3:
                first = views[0]()
                if not previous or late > LONGEST_REPEAT or not np.array_equal(first, previous[0]()):
                    pixels = map(self._mapping.as_rgb, [first, *(view() for view in views[1:])])
                    places.append(list(map(spool.keep, shrink_views(pixels, size))))
                    rows.append(row)
                    due_at = stamps[row] + 1 / hz
            previous = views
        return rows, spool.gather(places)
