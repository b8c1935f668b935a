"""Turns a bag into the trial that the models take, in one pass and in little memory."""

import logging
import struct
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.joint_stream import JointStream, moment_of
from sava_ros.data.bags.message import Message
from sava_ros.data.bags.topics import Role, TopicRoles
from sava_ros.data.frame_spool import FrameSpool
from sava_ros.data.images import decode_image
from sava_ros.data.joints import SIMULATED
from sava_ros.data.mapping import Mapping, mapping_of_bag
from sava_ros.data.trial import ACTION_HZ, FRAME_HZ, Recording, Trial, resample, spread_evenly
from sava_ros.errors import DataError
from sava_ros.robot.description import Robot

MAX_CAMERA_SKEW = 0.05
MAX_JOINT_GAP = 0.5
MAX_SECONDS = 3600


@cache
def standard_types() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


def pixels_of(message: Message, mapping: Mapping, size: int = 0) -> np.ndarray:
    try:
        return mapping.as_rgb(decode_image(standard_types().deserialize_cdr(message.data, message.type), size))
    except (DataError, SerdeError) as error:
        raise DataError(f"{message.topic}: {error}") from error


def images_in(path: Path, robot: Robot, mapping: Mapping) -> Iterator[tuple[str, float, Message]]:
    """Each image's camera and time."""
    roles = TopicRoles(robot, mapping)
    for message in Bag(path).messages():
        for role in roles.of(message.topic, message.type):
            if role.kind == "images":
                yield role.owner, moment_of(message), message


def read_trial(path: Path, robot: Robot, image_size: int, most_frames: int | None = None) -> Trial:
    """Outcome and labels are never read."""
    return read_bag(path, robot, mapping_of_bag(path, robot), image_size, most_frames=most_frames).trial


def read_bag(
    source: Path | Bag,
    robot: Robot,
    mapping: Mapping,
    image_size: int,
    frame_hz: float = FRAME_HZ,
    most_frames: int | None = None,
    on_frame: Callable[[np.ndarray], None] | None = None,
) -> Recording:
    """The span from the first command to the last. An `image_size` of 0 leaves the frames out.

    `on_frame` is given the views of each moment as soon as they are all there.
    """
    bag, roles, spool = source if isinstance(source, Bag) else Bag(source), TopicRoles(robot, mapping), FrameSpool()
    joints = {
        Role(kind, group): JointStream(mapping.sources(robot.names_in(group)), kind == "commands")
        for kind in ("states", "commands")
        for group in robot.groups
    }
    images: dict[Role, dict[int, tuple[float, Any]]] = {Role("images", camera): {} for camera in robot.cameras}
    for message in bag.messages():
        try:
            for role in roles.of(message.topic, message.type):
                if role in joints:
                    joints[role].add(message)
                elif (slot := int((moment := moment_of(message)) / (1 / frame_hz))) not in images[role]:
                    kept = image_size and spool.keep(pixels_of(message, mapping, image_size))
                    images[role][slot] = moment, kept
                    if on_frame and all(slot in camera for camera in images.values()):
                        on_frame(np.stack([spool.view(camera[slot][1]) for camera in images.values()]))
        except (DataError, struct.error, IndexError) as error:
            raise DataError(f"{message.topic} in {bag.path}: {error}") from error
    _report_losses(bag)
    roles.require_all(bag, {role for role, found in (*joints.items(), *images.items()) if found})

    streams = {role: stream.rows() for role, stream in joints.items()}
    start, end = max(rows[0, 0] for rows in streams.values()), min(rows[-1, 0] for rows in streams.values())
    _require_no_gap(streams, start, end)
    exposed, places = _frames_together(list(images.values()), start, end)
    if most_frames:
        chosen = spread_evenly(len(places), most_frames)
        exposed, places = exposed[chosen], [places[index] for index in chosen]
    times = np.arange(0, end - start, 1 / ACTION_HZ) + start

    def positions(kind: str, moments: np.ndarray) -> np.ndarray:
        parts = [resample(rows[:, 0], rows[:, 1:], moments) for role, rows in streams.items() if role.kind == kind]
        return mapping.convert(np.hstack(parts), robot, is_command=kind == "commands")

    frames = spool.gather(places) if image_size else np.empty(0)
    steps = np.round((exposed - start) * ACTION_HZ).astype(int)
    trial = Trial(positions("states", times), positions("commands", times), frames, steps, positions("states", exposed))
    simulated = all(stream.sender == SIMULATED for role, stream in joints.items() if role.kind == "states")
    return Recording(trial, simulated=simulated, start=start, losses=[loss.reason for loss in bag.losses])


def _report_losses(bag: Bag) -> None:
    for loss in bag.losses:
        if loss.is_damage or bag.was_closed or bag.finished:
            raise DataError(loss.reason)
        logging.getLogger(__name__).warning(loss.reason)


def _require_no_gap(streams: dict[Role, np.ndarray], start: float, end: float) -> None:
    if end - start > MAX_SECONDS:
        raise DataError(f"it lasts over {MAX_SECONDS} s; record one bag for each episode")
    for role, rows in streams.items():
        if (gap := np.diff(rows[:, 0].clip(start, end)).max(initial=0)) > MAX_JOINT_GAP:
            raise DataError(f"the {role.kind} of {role.owner} have a gap of {gap:.1f} s")


def _frames_together(
    cameras: list[dict[int, tuple[float, Any]]], start: float, end: float
) -> tuple[np.ndarray, list[Any]]:
    """The moments at which every camera has a frame, and those frames."""
    moments, frames = [], []
    for slot in sorted(set.intersection(*map(set, cameras))):
        exposures, views = zip(*(camera[slot] for camera in cameras), strict=True)
        if start <= min(exposures) and max(exposures) <= min(end, min(exposures) + MAX_CAMERA_SKEW):
            moments.append(sum(exposures) / len(exposures))
            frames.append(views)
    if not frames:
        raise DataError("the trial is too short to tell anything, or its cameras never have a frame together")
    return np.array(moments), frames
