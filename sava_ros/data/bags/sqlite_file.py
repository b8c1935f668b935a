"""A rosbag2 sqlite3 file, which is never written to."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from sava_ros.data.bags.message import Loss, Message
from sava_ros.errors import DataError

MAGIC = b"SQLite format 3\0"


def read_sqlite(path: Path, note: Callable[[Loss], None], topics: dict[str, str]) -> Iterator[Message]:
    """Adds each topic and its type to `topics`."""
    with path.open("rb") as stream:
        if not MAGIC.startswith(stream.read(len(MAGIC))):
            raise DataError(f"{path} is not an sqlite3 file")
    journals = [file for suffix in ("-wal", "-journal") if (file := path.with_name(path.name + suffix)).exists()]
    with tempfile.TemporaryDirectory() as scratch:
        address = f"{path.absolute().as_uri()}?immutable=1"
        # A killed recorder's last messages are in its journal, and taking them in changes the file.
        if journals:
            for file in (path, *journals):
                shutil.copyfile(file, Path(scratch, file.name))
            address = Path(scratch, path.name).as_uri()
        try:
            with closing(sqlite3.connect(address, uri=True)) as database:
                database.execute("PRAGMA writable_schema = ON")  # lets a file that lacks its end be read up to there
                kinds = {row[0]: row[1:] for row in database.execute("SELECT id, name, type FROM topics")}
                topics.update(kinds.values())
                for topic, received, data in database.execute("SELECT topic_id, timestamp, data FROM messages"):
                    yield Message(kinds[topic][0], kinds[topic][1], received, data)
        except (sqlite3.DatabaseError, KeyError, TypeError) as error:
            note(Loss(f"{path} was cut short or is damaged ({error}); the messages after that point are lost", False))
