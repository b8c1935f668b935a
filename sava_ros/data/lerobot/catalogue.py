"""What a LeRobot v2 or v3 data set says that it holds, and where."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet
from pydantic import BaseModel, PositiveFloat, PositiveInt

from sava_ros.errors import ConfigError, DataError
from sava_ros.files import read_settings

VERSIONS = ("v2.0", "v2.1", "v3.0")
SIMULATED_MARK = "meta/simulated"


class Feature(BaseModel):
    dtype: str
    shape: tuple[int, ...] = ()
    names: Any = None

    @property
    def flat_names(self) -> list[str]:
        """They come as a list, as a list inside one, or under a heading such as `motors`."""

        def flatten(names: Any) -> list[str]:
            if isinstance(names, dict):
                return (
                    sorted(names, key=names.__getitem__)
                    if all(isinstance(v, int) for v in names.values())
                    else flatten(list(names.values()))
                )
            return [name for part in names for name in flatten(part)] if isinstance(names, list) else [str(names)]

        return flatten(self.names or [])


class Info(BaseModel):
    codebase_version: str
    fps: PositiveFloat
    chunks_size: PositiveInt = 1000
    data_path: str
    video_path: str | None = None
    features: dict[str, Feature]


@dataclass(frozen=True)
class Entry:
    index: int
    length: int
    instruction: str
    data: Path
    videos: dict[str, tuple[Path, float]]  # each camera's file, and the second in it at which the episode starts


def is_data_set(path: Path) -> bool:
    return (path / "meta/info.json").is_file()


class Catalogue:
    def __init__(self, root: Path) -> None:
        self.root = root
        try:
            self.info = read_settings(root / "meta/info.json", Info)
            if self.info.codebase_version not in VERSIONS:
                raise DataError(f"{root} is LeRobot {self.info.codebase_version}, not one of {', '.join(VERSIONS)}")
            self.entries = sorted(map(self._entry, self._rows()), key=lambda entry: entry.index)
        except ConfigError as error:
            raise DataError(str(error)) from error
        except (OSError, ValueError, LookupError, TypeError, AttributeError, pyarrow.ArrowException) as error:
            raise DataError(f"cannot read the list of episodes in {root}/meta: {error!r}") from error

    @property
    def cameras(self) -> list[str]:
        return [name for name, feature in self.info.features.items() if feature.dtype in ("video", "image")]

    def _rows(self) -> list[dict[str, Any]]:
        if self.info.codebase_version != "v3.0":
            return [
                json.loads(line)
                for line in (self.root / "meta/episodes.jsonl").read_bytes().splitlines()
                if line.strip()
            ]
        rows = []
        for file in sorted(self.root.glob("meta/episodes/*/*.parquet")):
            columns = [name for name in parquet.read_schema(file).names if not name.startswith("stats/")]
            rows += parquet.read_table(file, columns=columns).to_pylist()
        return rows

    def _entry(self, row: dict[str, Any]) -> Entry:
        index = int(row["episode_index"])

        def file(template: str | None, prefix: str, **more: str) -> Path:
            numbers = {name: row.get(f"{prefix}/{name}") for name in ("chunk_index", "file_index")}
            path = Path(
                f"{template}".format(
                    episode_index=index, episode_chunk=index // self.info.chunks_size, **numbers, **more
                )
            )
            if path.is_absolute() or ".." in path.parts:
                raise DataError(f"{self.root} names a file outside itself: {path}")
            return self.root / path

        videos = {
            key: (
                file(self.info.video_path, f"videos/{key}", video_key=key),
                row.get(f"videos/{key}/from_timestamp", 0.0),
            )
            for key in self.cameras
            if self.info.features[key].dtype == "video"
        }
        return Entry(
            index, int(row["length"]), next(iter(row.get("tasks") or []), ""), file(self.info.data_path, "data"), videos
        )
