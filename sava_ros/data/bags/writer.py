"""Writes a rosbag2 MCAP bag on its own thread. A power cut costs at most the last second."""

import os
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import yaml
from mcap.writer import CompressionType, Writer

from sava_ros.errors import DataError
from sava_ros.files import write_atomically

FORMAT = {"format": "sava-trial", "version": "1"}
FLUSH_SECONDS = 0.5
MAX_BACKLOG = 5000


@dataclass(frozen=True)
class Topic:
    name: str
    type: str
    definition: str
    convert: Callable[[bytes], bytes] = bytes  # run on the writer's thread


class BagWriter:
    def __init__(self, folder: Path, topics: list[Topic]) -> None:
        folder.mkdir(parents=True)
        self._folder, self._topics = folder, topics
        self._file = (folder / f"{folder.name}_0.mcap").open("xb")
        self._mcap = Writer(self._file, compression=CompressionType.NONE)
        self._mcap.start(profile="ros2")
        self._mcap.add_metadata("sava_ros", FORMAT)
        self._channels = {}
        for topic in topics:
            schema = self._mcap.register_schema(topic.type, "ros2msg", topic.definition.encode())
            self._channels[topic.name] = self._mcap.register_channel(topic.name, "cdr", schema)
        self._counts: Counter[str] = Counter()
        self._first = self._last = 0
        self._queue: SimpleQueue[tuple[Topic, int, bytes] | None] = SimpleQueue()
        self.problem = ""
        self._thread = Thread(target=self._drain, daemon=True)
        self._thread.start()

    def write(self, topic: Topic, nanoseconds: int, serialized: bytes) -> None:
        if self._queue.qsize() > MAX_BACKLOG:
            self.problem = f"the disk under {self._folder} cannot keep up"
        if not self.problem:
            self._queue.put((topic, nanoseconds, serialized))

    def close(self) -> None:
        """Returns once the bag is safely on disk."""
        self._queue.put(None)
        self._thread.join()
        if self.problem:
            raise DataError(self.problem)

    def _drain(self) -> None:
        try:
            with self._file:
                flushed_at = time.monotonic()
                for topic, nanoseconds, serialized in iter(self._queue.get, None):
                    self._mcap.add_message(
                        self._channels[topic.name], nanoseconds, topic.convert(serialized), nanoseconds
                    )
                    self._counts[topic.name] += 1
                    self._first, self._last = self._first or nanoseconds, nanoseconds
                    if time.monotonic() - flushed_at > FLUSH_SECONDS:
                        self._mcap.flush()
                        os.fsync(self._file.fileno())
                        flushed_at = time.monotonic()
                self._mcap.finish()
                self._file.flush()
                os.fsync(self._file.fileno())
            write_atomically(self._folder / "metadata.yaml", yaml.safe_dump(self._metadata()).encode())
        except OSError as error:
            self.problem = f"cannot write {self._folder}: {error.strerror}"
        except DataError as error:
            self.problem = f"cannot record {topic.name}: {error}"

    def _metadata(self) -> dict[str, object]:
        """Version 5 is the oldest that every current ROS 2 reads."""
        file = Path(self._file.name).name

        def extent() -> dict[str, object]:
            return {
                "starting_time": {"nanoseconds_since_epoch": self._first},
                "duration": {"nanoseconds": self._last - self._first},
                "message_count": self._counts.total(),
            }

        common = {"serialization_format": "cdr", "offered_qos_profiles": ""}
        topics = [
            {"topic_metadata": {"name": t.name, "type": t.type, **common}, "message_count": self._counts[t.name]}
            for t in self._topics
        ]
        return {
            "rosbag2_bagfile_information": {
                "version": 5,
                "storage_identifier": "mcap",
                "compression_format": "",
                "compression_mode": "",
                "relative_file_paths": [file],
                "files": [{"path": file, **extent()}],
                "topics_with_message_count": topics,
                **extent(),
            }
        }
