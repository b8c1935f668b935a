"""Turns a recorded bag into the trial that the encoder takes."""

import logging
import struct
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from mcap.exceptions import McapError
from mcap.records import Channel, Message, Metadata
from mcap.stream_reader import CRCValidationError, StreamReader
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from sava_ros.data.bag_writer import FORMAT
from sava_ros.data.images import decode_image, shrink_views
from sava_ros.data.joints import mentions_any, positions_by_name
from sava_ros.data.trial import ACTION_HZ, STEPS_PER_FRAME, Trial
from sava_ros.errors import DataError
from sava_ros.robot.description import Robot
from sava_ros.robot.topics import command_topic, image_topic, recorded, state_topic
from sava_ros.safety.commander import TRIAL

FRAME_SECONDS = STEPS_PER_FRAME / ACTION_HZ
MAX_CAMERA_SKEW = 0.05
MAX_STAMP_ERROR = 1.0


@cache
def standard_types() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


def read_messages(bag: Path) -> Iterator[tuple[str, Message]]:
    """Topic and message, in the order written. A bag that was cut short gives what it has."""
    files = sorted(bag.glob("*.mcap"))
    if not files:
        raise DataError(f"{bag} holds no MCAP file")
    for file in files:
        topics: dict[int, str] = {}
        try:
            with file.open("rb") as stream:
                for record in StreamReader(stream, validate_crcs=True).records:
                    if isinstance(record, Message):
                        yield topics[record.channel_id], record
                    elif isinstance(record, Channel):
                        topics[record.id] = record.topic
                    elif isinstance(record, Metadata) and record.name == "sava_ros" and record.metadata != FORMAT:
                        raise DataError(f"{file} is {record.metadata}; this release reads {FORMAT}")
        except (McapError, CRCValidationError, struct.error) as error:
            if not topics or (bag / "metadata.yaml").exists():
                raise DataError(f"{file} is damaged: {error!r}") from error
            logging.getLogger(__name__).warning("%s was cut short; its last moments are lost", file)


def _moment(message: Any, record: Message) -> float:
    """The header's time, unless it is zero or from another clock."""
    stamp, received = message.header.stamp.sec + message.header.stamp.nanosec * 1e-9, record.log_time * 1e-9
    return float(stamp if abs(stamp - received) < MAX_STAMP_ERROR else received)


def _resample(streams: list[np.ndarray], times: np.ndarray) -> np.ndarray:
    """Each stream's rows are a time, then positions."""
    return np.column_stack([np.interp(times, rows[:, 0], column) for rows in streams for column in rows.T[1:]])


def read_trial(bag: Path, robot: Robot, image_size: int) -> Trial:
    """The span from the first command to the last. Outcome and labels are never read."""
    state_topics = {state_topic(group): robot.names_in(group) for group in robot.groups}
    command_topics = {recorded(command_topic(group)): robot.names_in(group) for group in robot.groups}
    names = state_topics | command_topics
    joints: dict[str, list[list[float]]] = {topic: [] for topic in names}
    commanders = dict.fromkeys(command_topics, "")
    images: dict[str, dict[int, tuple[float, np.ndarray]]] = {image_topic(camera): {} for camera in robot.cameras}
    wanted: dict[str, str | None] = {}
    for full_name, record in read_messages(bag):
        if full_name not in wanted:
            plain_name = full_name.removesuffix("/compressed")
            wanted[full_name] = next((t for t in (*joints, *images) if plain_name.endswith(f"/{t}")), None)
        topic = wanted[full_name]
        try:
            if topic in joints:
                message: Any = standard_types().deserialize_cdr(record.data, "sensor_msgs/msg/JointState")
                sender = message.header.frame_id
                if topic in commanders and sender != commanders[topic] and sender.startswith(TRIAL):
                    commanders[topic], joints[topic] = sender, []
                # The drivers obeyed this trial's policy alone: not a stranger, nor the last trial's hold.
                if mentions_any(message, names[topic]) and commanders.get(topic) in (None, "", sender):
                    joints[topic].append([_moment(message, record), *positions_by_name(message, names[topic])])
            elif topic in images:
                kind = "CompressedImage" if full_name.endswith("/compressed") else "Image"
                message = standard_types().deserialize_cdr(record.data, f"sensor_msgs/msg/{kind}")
                moment = _moment(message, record)
                if (slot := int(moment / FRAME_SECONDS)) not in images[topic]:
                    images[topic][slot] = moment, shrink_views([decode_image(message)], image_size)[0]
        except (DataError, SerdeError) as error:
            raise DataError(f"{full_name} in {bag}: {error}") from error
    if absent := [topic for topic, found in (*joints.items(), *images.items()) if not found]:
        raise DataError(f"{bag} has nothing on {', '.join(absent)}; it has {', '.join(wanted) or 'no messages'}")

    states, commands = ([np.array(sorted(joints[t])) for t in topics] for topics in (state_topics, command_topics))
    start, end = max(rows[0, 0] for rows in states + commands), min(rows[-1, 0] for rows in states + commands)
    moments, frames = [], []
    for slot in sorted(set.intersection(*(set(slots) for slots in images.values()))):
        exposures, views = zip(*(slots[slot] for slots in images.values()), strict=True)
        if start <= min(exposures) and max(exposures) <= min(end, min(exposures) + MAX_CAMERA_SKEW):
            moments.append(np.mean(exposures))
            frames.append(views)
    if not frames:
        raise DataError("the trial is too short to tell anything")
    times, exposed = np.arange(0, end - start, 1 / ACTION_HZ) + start, np.array(moments)
    steps = np.round((exposed - start) * ACTION_HZ).astype(int)
    return Trial(
        _resample(states, times), _resample(commands, times), np.array(frames), steps, _resample(states, exposed)
    )
