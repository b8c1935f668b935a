"""What a bag, a data set or a model holds, what is unusable, and why."""

from array import array
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from sava_ros.data.bags.bag import Bag, storage_files
from sava_ros.data.lerobot.catalogue import Catalogue, is_data_set
from sava_ros.data.lerobot.reader import require_whole
from sava_ros.data.mapping import Mapping
from sava_ros.data.plausibility import standing_offset
from sava_ros.data.trial import FRAME_HZ
from sava_ros.errors import DataError
from sava_ros.model.card_file import RUN_MODEL, find_model, model_identity, read_card
from sava_ros.robot.description import Robot, load_robot
from sava_ros.robot.timing import STALE_SECONDS
from sava_ros.training.own_data.episodes import demonstrations_in, describe_offsets


def inspect(path: Path, robot: Robot | None, mapping: Mapping) -> dict[str, Any]:
    """With a robot, also whether it would be imported for that robot."""
    if path.suffix == ".safetensors" or (path / RUN_MODEL).is_file():
        return _model(find_model(path, ""))
    if is_data_set(path):
        return _data_set(Catalogue(path)) | (_as_demonstrations(path, robot, mapping) if robot else {})
    if path.name == "metadata.yaml" or storage_files(path):
        found = _bag(Bag(path))
        return found | (_as_demonstrations(Bag(path).path, robot, mapping) if robot else {})
    if path.is_file():
        raise DataError(f"{path} is no bag (.mcap, .db3), LeRobot data set or model (.safetensors)")
    return {"kind": "folder of bags"} | _as_demonstrations(path, robot or load_robot("piper"), mapping)


def _model(path: Path) -> dict[str, Any]:
    card = read_card(path)
    robot = {"robot": card.robot.name, "joints": card.robot.joint_names, "cameras": card.robot.cameras}
    return {
        "kind": "model",
        "id": model_identity(path),
        **robot,
        **card.model_dump(exclude={"robot", "statistics", "recipe"}),
    }


def _bag(bag: Bag) -> dict[str, Any]:
    received: dict[str, array[int]] = defaultdict(lambda: array("q"))
    for message in bag.messages():
        received[message.topic].append(message.received)
    topics = {}
    for topic, kind in sorted(bag.topics.items()):
        gaps = np.diff(np.sort(received[topic])) * 1e-9
        topics[topic] = {"type": kind, "messages": len(received[topic])}
        if gaps.sum():
            late = gaps > max(STALE_SECONDS, 3 * np.median(gaps))
            topics[topic] |= {"hz": round(float(1 / gaps.mean()), 1), "gaps": int(late.sum())}
    ends = [end(own) for own in received.values() if own for end in (min, max)] or [0]
    return {
        "kind": "bag",
        "files": len(bag.files),
        "messages": sum(map(len, received.values())),
        "seconds": round((max(ends) - min(ends)) * 1e-9, 2),
        "topics": topics,
        "losses": [loss.reason for loss in bag.losses],
    }


def _data_set(catalogue: Catalogue) -> dict[str, Any]:
    whole, unusable, info = [], {}, catalogue.info
    for entry in catalogue.entries:
        try:
            require_whole(catalogue, entry, catalogue.cameras)
            whole.append(entry)
        except DataError as error:
            unusable[f"episode {entry.index}"] = str(error)
    return {
        "kind": f"LeRobot {info.codebase_version} data set",
        "fps": info.fps,
        "episodes": len(whole),
        "frames": sum(entry.length for entry in whole),
        "cameras": catalogue.cameras,
        "columns": {
            name: f.flat_names or f.shape
            for name, f in info.features.items()
            if np.prod(f.shape) > 1 and name not in catalogue.cameras
        },
        "instructions": sorted({entry.instruction for entry in whole}),
        "unusable": unusable,
    }


def _as_demonstrations(path: Path, robot: Robot, mapping: Mapping) -> dict[str, Any]:
    offsets, steps, unusable = [], 0, {}
    for episode in demonstrations_in(path, robot, mapping):
        try:
            trial = episode.read(0, FRAME_HZ).trial
            offsets.append(standing_offset(trial, robot))
            steps += len(trial.states)
        except DataError as error:
            unusable[episode.name] = str(error)
    standing = describe_offsets(np.median(offsets, axis=0), robot) if offsets else {}
    return {
        "robot": robot.name,
        "episodes": len(offsets),
        "frames": steps,
        "standing_offset_degrees": standing,
        "unusable": unusable,
    }
