"""A synthetic trial as a bag, and that bag again in each form that `ros2 bag record` writes."""

import sqlite3
from contextlib import closing

import numpy as np
import yaml
import zstandard
from mcap.writer import CompressionType, Writer

from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.reader import standard_types
from sava_ros.data.trial import resample

JOINTS, IMAGE = "sensor_msgs/msg/JointState", "sensor_msgs/msg/Image"
HOME = np.array([0.0, 1.25, -1.05, 0.0, 0.85, 0.0, 0.07] * 2)
PICTURE = np.random.default_rng(0).integers(0, 256, (48, 80, 3), np.uint8)
EPOCH = 1_700_000_000_001_000_000


def messages_of_a_trial(robot, seconds=2.0, sway=0.05, picture=PICTURE, bias=0.02, rename=str, scale=1.0, film=None):
    """Topic, type, time and bytes. Joints sway at 200 Hz, and each 30 Hz frame differs from the last.

    With a `film`, a trial from the simulator, they have its joints and frames, which an encoder will believe.
    """
    store, empty = standard_types(), np.empty(0)
    ticks = [(tick * 5_000_000, None) for tick in range(round(seconds * 200))]
    for elapsed, frame in sorted(ticks + [(round(n * 1e9 / 30) + 1, n) for n in range(round(seconds * 30))]):
        stamp = store.types["builtin_interfaces/msg/Time"](*divmod(EPOCH + elapsed, 10**9))
        header, found = store.types["std_msgs/msg/Header"](stamp, ""), {}
        command = HOME + sway * np.sin(elapsed / 1e9 + np.arange(14)) * robot.revolute
        reading, views = command + bias * robot.revolute, [picture] * len(robot.cameras)
        if film:
            step = np.array([elapsed * 30 / 1e9 % (6 * len(film.frames))])
            command, reading = (resample(np.arange(len(a)), a, step)[0] for a in (film.commands, film.states))
            views = film.frames[(frame or 0) // 6 % len(film.frames)]
        for group in robot.groups if frame is None else ():
            for topic, values in (("joint_command", command), ("joint_states", reading)):
                fields = list(map(rename, robot.names_in(group))), values[robot.span_of(group)] * scale, empty, empty
                found[f"{group}/{topic}"] = store.types[JOINTS](header, *fields)
        for number, camera in enumerate(robot.cameras if frame is not None else ()):
            (height, width, _), pixels = (
                views[number].shape,
                np.roll(views[number], 0 if film else frame + number, 1).ravel(),
            )
            found[f"camera/{camera}/image_raw"] = store.types[IMAGE](
                header, height, width, "rgb8", 0, 3 * width, pixels
            )
        for topic, message in found.items():
            data = bytes(store.serialize_cdr(message, message.__msgtype__))
            yield f"/sava/{topic}", message.__msgtype__, EPOCH + elapsed, data


def _write_mcap(file, messages, chunks):
    with file.open("wb") as stream:
        writer = Writer(stream, 20_000, CompressionType[chunks or "NONE"], use_chunking=bool(chunks))
        writer.start("ros2")
        channels = {}
        for topic, kind, received, data in messages:
            if topic not in channels:
                channels[topic] = writer.register_channel(topic, "cdr", writer.register_schema(kind, "ros2msg", b""))
            writer.add_message(channels[topic], received, data, received)
        writer.finish()


def fill_database(database, messages):
    database.execute("CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT)")
    database.execute("CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB)")
    topics = {}
    for topic, kind, received, data in messages:
        if topic not in topics:
            topics[topic] = database.execute("INSERT INTO topics VALUES (NULL, ?, ?)", (topic, kind)).lastrowid
        database.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (topics[topic], received, data))
    database.commit()


def write_bag(folder, messages, storage="mcap", files=1, zstd="", chunks="NONE", metadata=True):
    folder.mkdir(parents=True)
    messages = [(*head, zstandard.compress(data) if zstd == "message" else data) for *head, data in messages]
    for number, part in enumerate(np.array_split(np.arange(len(messages)), files)):
        file, own = folder / f"take_{number}.{storage}", [messages[index] for index in part]
        if storage == "mcap":
            _write_mcap(file, own, chunks)
        else:
            with closing(sqlite3.connect(file)) as database:
                fill_database(database, own)
        if zstd == "file":
            file.with_name(f"{file.name}.zstd").write_bytes(zstandard.compress(file.read_bytes()))
            file.unlink()
    if metadata:
        listed = {"relative_file_paths": [file.name for file in folder.iterdir()], "message_count": len(messages)}
        (folder / "metadata.yaml").write_text(yaml.safe_dump({"rosbag2_bagfile_information": listed}))
    return folder


def messages_in(bag):
    return [(*head, bytes(data)) for *head, data in Bag(bag).messages()]
