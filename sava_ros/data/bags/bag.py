"""A bag's messages, from every storage file that is there. The metadata is only checked against."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from threading import Event
from typing import Any

import zstandard

from sava_ros.data.bags.growing_file import GrowingFile
from sava_ros.data.bags.mcap_file import MAX_RECORD_BYTES, McapFile
from sava_ros.data.bags.message import Loss, Message
from sava_ros.data.bags.sqlite_file import read_sqlite
from sava_ros.data.bags.writer import FORMAT
from sava_ros.errors import ConfigError, DataError
from sava_ros.files import read_settings

STORAGE = re.compile(r"(.*?)(\d*)\.(mcap|db3)(\.zstd)?")
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def storage_files(path: Path) -> list[Path]:
    """In the order written. A file that was being compressed is there twice, and the plain one is whole."""
    found = {
        (match[1], int(match[2] or 0)): file
        for file in (sorted(path.iterdir(), reverse=True) if path.is_dir() else [path])
        if file.is_file() and not file.name.startswith("._") and (match := STORAGE.fullmatch(file.name))
    }
    return [found[key] for key in sorted(found)]


class Bag:
    """A folder, or one storage file. `topics` and `losses` are complete once `messages` has ended.

    With `finished`, it is an MCAP bag that is still being recorded, and reading waits for it until that is set.
    """

    def __init__(self, path: Path, finished: Event | None = None) -> None:
        self.finished = finished
        self.path = path = path.parent if path.name == "metadata.yaml" else path
        self.files = storage_files(path)
        if not self.files:
            raise DataError(f"{path} holds no MCAP or sqlite3 file" if path.exists() else f"there is no {path}")
        self.was_closed = (path / "metadata.yaml").exists()
        self.topics: dict[str, str] = {}
        self.losses: list[Loss] = []

    def messages(self) -> Iterator[Message]:
        self.losses, count = [], 0
        for file in self.files:
            try:
                for message in self._read(file):
                    if message.data[:4] == ZSTD_MAGIC:  # CDR begins with a zero
                        data = zstandard.ZstdDecompressor().stream_reader(message.data)
                        message = message._replace(data=b"".join(_blocks(data)))
                    count += 1
                    yield message
            except zstandard.ZstdError as error:
                self.losses.append(Loss(f"{file} is damaged ({error}); the rest of it is lost", True))
        if self.was_closed:
            self._compare_with_metadata(count)

    def _read(self, file: Path) -> Iterator[Message]:
        with BufferedReader(GrowingFile(file, self.finished)) if self.finished else file.open("rb") as plain:
            stream: Any = zstandard.ZstdDecompressor().stream_reader(plain) if file.suffix == ".zstd" else plain
            if ".mcap" in file.suffixes[-2:]:
                yield from self._read_mcap(file, stream)
            elif stream is plain:
                yield from read_sqlite(file, self.losses.append, self.topics)
            else:
                with tempfile.NamedTemporaryFile(suffix=file.stem) as unpacked:
                    shutil.copyfileobj(stream, unpacked)
                    unpacked.flush()
                    yield from read_sqlite(Path(unpacked.name), self.losses.append, self.topics)

    def _read_mcap(self, file: Path, stream: Any) -> Iterator[Message]:
        mcap = McapFile(str(file), stream, self.losses.append)
        yield from mcap.messages()
        self.topics.update(mcap.channels.values())
        if (found := mcap.metadata.get("sava_ros", FORMAT)) != FORMAT:
            raise DataError(f"{file} is {found}; this release reads {FORMAT}")

    def _compare_with_metadata(self, count: int) -> None:
        try:
            metadata = read_settings(self.path / "metadata.yaml", dict[str, dict[str, Any]])
            listed, promised = (
                metadata["rosbag2_bagfile_information"][k] for k in ("relative_file_paths", "message_count")
            )
            names = [Path(name).name.removesuffix(".zstd") for name in listed]
            is_short = count < promised
        except (ConfigError, KeyError, TypeError):
            self.was_closed = False
            self.losses.append(Loss(f"{self.path}/metadata.yaml is unreadable, so files could be missing", False))
            return
        present = {file.name.removesuffix(".zstd") for file in self.files}
        self.losses += [Loss(f"{self.path} lacks {name}", True) for name in names if name not in present]
        if is_short:
            self.losses.append(Loss(f"{self.path} gave {count} of the {promised} messages that it lists", True))


def _blocks(stream: Any) -> Iterator[bytes]:
    for _ in range(MAX_RECORD_BYTES // 2**20):
        if not (block := stream.read(2**20)):
            return
        yield block
    raise DataError("a compressed message is over 1 GB")
