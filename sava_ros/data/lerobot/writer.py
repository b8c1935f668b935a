"""Writes a LeRobot v3.0 data set, one episode to a file. The videos are lossless."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import av
import numpy as np
import pyarrow
from pyarrow import parquet

from sava_ros.data.lerobot.catalogue import SIMULATED_MARK
from sava_ros.data.trial import ACTION_HZ, Recording
from sava_ros.errors import DataError
from sava_ros.robot.description import Robot

CHUNK_FILES = 1000
LOSSLESS = {"qp": "0", "preset": "ultrafast", "g": "10"}
DATA_PATH = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
VIDEO_PATH = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
COUNTERS = ("frame_index", "episode_index", "index", "task_index")


class _Moments:
    def __init__(self) -> None:
        self._parts: list[tuple[Any, ...]] = []

    def add(self, rows: np.ndarray) -> None:
        self._parts.append(
            (len(rows), rows.sum(0, float), np.square(rows, dtype=float).sum(0), rows.min(0), rows.max(0))
        )

    def summary(self) -> dict[str, Any]:
        counts, sums, squares, lows, highs = map(np.array, zip(*self._parts, strict=True))
        mean = sums.sum(0) / counts.sum()
        spread = np.sqrt(np.maximum(squares.sum(0) / counts.sum() - mean**2, 0))
        found = {
            "min": lows.min(0),
            "max": highs.max(0),
            "mean": mean,
            "std": spread,
            "count": counts.sum(keepdims=True),
        }
        return {name: value.tolist() for name, value in found.items()}


class DataSetWriter:
    def __init__(self, root: Path, robot: Robot) -> None:
        self._root, self._robot = root, robot
        self._keys = {camera: f"observation.images.{camera}" for camera in robot.cameras}
        self._moments = {key: _Moments() for key in ("observation.state", "action", *self._keys.values())}
        self._shapes: dict[str, tuple[int, ...]] = {}
        self._tasks: dict[str, int] = {}
        self._simulated = True
        self.episodes: list[dict[str, Any]] = []
        self.frames = 0

    def add(self, recording: Recording, views: Iterable[tuple[str, np.ndarray]]) -> None:
        """`views` has each camera's frame for every step, with the cameras mixed in any way."""
        index, length = len(self.episodes), len(recording.trial.states)
        place = dict(zip(("chunk_index", "file_index"), divmod(index, CHUNK_FILES), strict=True))
        self._write_videos(views, place)
        task, steps = self._tasks.setdefault(recording.instruction, len(self._tasks)), np.arange(length)
        columns: dict[str, Any] = {}
        for key, rows in {"observation.state": recording.trial.states, "action": recording.trial.commands}.items():
            columns[key] = pyarrow.FixedSizeListArray.from_arrays(rows.astype(np.float32).ravel(), rows.shape[1])
            self._moments[key].add(rows)
        columns["timestamp"] = (steps / ACTION_HZ).astype(np.float32)
        columns |= zip(COUNTERS, (steps, steps * 0 + index, steps + self.frames, steps * 0 + task), strict=True)
        parquet.write_table(pyarrow.table(columns), self._file(DATA_PATH.format(**place)))

        row = {"episode_index": index, "tasks": [recording.instruction], "length": length}
        row |= {"dataset_from_index": self.frames, "dataset_to_index": self.frames + length}
        row |= {f"data/{name}": number for name, number in place.items()} | {
            f"meta/episodes/{name}": 0 for name in place
        }
        span = {"from_timestamp": 0.0, "to_timestamp": length / ACTION_HZ}
        row |= {f"videos/{key}/{name}": value for key in self._keys.values() for name, value in (place | span).items()}
        self.episodes.append(row)
        self.frames, self._simulated = self.frames + length, self._simulated and recording.simulated

    def finish(self) -> None:
        parquet.write_table(
            pyarrow.Table.from_pylist(self.episodes), self._file("meta/episodes/chunk-000/file-000.parquet")
        )
        # lerobot reads this through pandas, and expects the text as the index.
        columns = [
            {"name": name, "field_name": name, "pandas_type": kind, "numpy_type": numpy, "metadata": None}
            for name, kind, numpy in (("task_index", "int64", "int64"), ("task", "unicode", "object"))
        ]
        pandas = json.dumps({"index_columns": ["task"], "column_indexes": [], "columns": columns})
        tasks = pyarrow.table({"task_index": list(self._tasks.values()), "task": list(self._tasks)})
        parquet.write_table(tasks.replace_schema_metadata({"pandas": pandas}), self._file("meta/tasks.parquet"))
        self._file("meta/stats.json").write_text(
            json.dumps({key: kept.summary() for key, kept in self._moments.items()})
        )
        self._file("meta/info.json").write_text(json.dumps(self._info(), indent=2))
        if self._simulated:
            self._file(SIMULATED_MARK).write_text("A model trained on this alone is refused on real arms.\n")

    def _file(self, name: str) -> Path:
        (self._root / name).parent.mkdir(parents=True, exist_ok=True)
        return self._root / name

    def _write_videos(self, views: Iterable[tuple[str, np.ndarray]], place: dict[str, int]) -> None:
        with ExitStack() as stack:
            videos: dict[str, tuple[Any, Any]] = {}
            for camera, pixels in views:
                key = self._keys[camera]
                if self._shapes.setdefault(key, pixels.shape) != pixels.shape:
                    raise DataError(f"{camera} has frames of {pixels.shape} and of {self._shapes[key]} pixels")
                if key not in videos:
                    video = stack.enter_context(
                        av.open(str(self._file(VIDEO_PATH.format(video_key=key, **place))), "w")
                    )
                    shape = {"height": pixels.shape[0], "width": pixels.shape[1], "pix_fmt": "rgb24"}
                    videos[key] = video, video.add_stream("libx264rgb", ACTION_HZ, dict(LOSSLESS), **shape)
                    self._moments[key].add(pixels[::4, ::4].reshape(-1, 3, 1, 1) / 255)
                video, stream = videos[key]
                video.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")))
            for video, stream in videos.values():
                video.mux(stream.encode())

    def _info(self) -> dict[str, Any]:
        joints = {"dtype": "float32", "shape": [len(self._robot.joints)], "names": self._robot.joint_names}
        features: dict[str, Any] = {"observation.state": joints, "action": joints}
        for key, shape in self._shapes.items():
            video = {"height": shape[0], "width": shape[1], "channels": 3, "fps": ACTION_HZ, "codec": "h264"}
            info = {
                f"video.{name}": value for name, value in (video | {"pix_fmt": "gbrp", "is_depth_map": False}).items()
            }
            features[key] = {"dtype": "video", "shape": shape, "names": ["height", "width", "channels"], "info": info}
        for name in ("timestamp", *COUNTERS):
            features[name] = {"dtype": "float32" if name == "timestamp" else "int64", "shape": [1], "names": None}
        return {
            "codebase_version": "v3.0",
            "robot_type": self._robot.name,
            "total_episodes": len(self.episodes),
            "total_frames": self.frames,
            "total_tasks": len(self._tasks),
            "chunks_size": CHUNK_FILES,
            "data_files_size_in_mb": 100,
            "video_files_size_in_mb": 200,
            "fps": ACTION_HZ,
            "splits": {"train": f"0:{len(self.episodes)}"},
            "data_path": DATA_PATH,
            "video_path": VIDEO_PATH,
            "features": features,
        }
