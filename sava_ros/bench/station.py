"""A private station's timing, with a replayed robot and three VGA cameras."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from sava_ros.bench.commands import time_command
from sava_ros.bench.timing import Timing, race
from sava_ros.context.evidence import encode_trial
from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.joint_stream import moment_of
from sava_ros.data.bags.reader import read_trial
from sava_ros.errors import RefusedError
from sava_ros.model.card_file import find_model
from sava_ros.model.encoder.intervals import MAX_INTERVALS
from sava_ros.model.model_file import load_model, save_model
from sava_ros.nodes.clients.private_station import private_station
from sava_ros.nodes.clients.replayed_robot import ReplayedRobot
from sava_ros.nodes.clients.scripted_operator import ScriptedOperator
from sava_ros.progress import progress
from sava_ros.robot.timing import CAMERA_HZ, TICK
from sava_ros.safety.commander import trial_prefix

TRIAL_SECONDS = 15.0
DINO_SIZE = 224


def _failed_trial(operator: ScriptedOperator) -> tuple[Path, float]:
    """Its bag, and the seconds from the report to the token."""
    trial = operator.insist("start_trial", time_limit=TRIAL_SECONDS + 1).trial_id
    operator.listen(TRIAL_SECONDS)
    if operator.status.state != "running":
        raise RefusedError(f"the machine is too busy to measure: {operator.status.message}")
    reported_at = time.monotonic()
    bag = operator.insist("report_failure").bag
    operator.expect("new token", lambda: operator.token.last_considered == trial, 60)
    return Path(bag), time.monotonic() - reported_at


def _jitter(name: str, arrivals: Iterable[list[float]], **details: float) -> Timing:
    gaps = np.concatenate([np.diff(own) for own in arrivals])
    return Timing.of(name, abs(gaps - TICK), longest_gap_ms=round(1000 * gaps.max(), 1), **details)


def _as_recorded(bags: list[Path]) -> Timing:
    """The last trial's hold, which ends before the first chunk, is left out."""
    commands, exposures = defaultdict(list), defaultdict(list)
    for bag in bags:
        commander = trial_prefix(int(bag.parent.name)).encode()
        for message in Bag(bag).messages():
            if "image" in message.topic:
                exposures[bag, message.topic].append(moment_of(message))
            elif message.topic.endswith("joint_command") and commander in bytes(message.data):
                commands[bag, message.topic].append(message.received / 1e9)
    periods = np.concatenate([np.diff(own) * CAMERA_HZ for own in exposures.values()])
    return _jitter("recorded_command_jitter", commands.values(), frames_lost=(periods.round() - 1).clip(min=0).sum())


def time_station(path: Path, trials: int) -> list[Timing]:
    model = load_model(path)
    robot, size, task = model.card.robot, model.card.architecture.image_size, model.card.task
    arguments = {"driver": "external", "model": str(path), "robot": robot.name}
    with tempfile.TemporaryDirectory() as folder:
        with private_station(Path(folder), **arguments) as operator, ReplayedRobot(operator.node, task) as replayed:
            operator.expect("ready station", lambda: operator.status.ready, 30)
            bags, waits = zip(
                *(_failed_trial(operator) for _ in progress(range(trials), "trials", trials)), strict=True
            )
            sent, received = zip(*(np.transpose(own[:]) for own in replayed.commands.copy().values()), strict=True)
            usual, worst, _ = operator.figure("policy", "frame to chunk, p50 and p99").split()
            status = time_command("ctl_status", "ctl", "status", "--namespace", operator.namespace)
        afterwards = {"encode_afterwards": lambda: encode_trial(model, read_trial(bags[0], robot, size, MAX_INTERVALS))}
        return [
            Timing("frame_to_chunk", float(usual), float(worst)),
            _jitter("sent_command_jitter", sent),
            _jitter("command_jitter", received),
            _as_recorded(list(bags)),
            Timing.of("report_to_token", waits),
            *race(afterwards, 0),
            *status,
        ]


def time_dino_token(trials: int) -> list[Timing]:
    """The shipped policy, with the paper's frame backbone in its encoder."""
    from sava_ros.bench.random_models import full_dino, random_model, save_backbone  # transformers is slow to import

    shipped = load_model(find_model(None, "corn"))
    with tempfile.TemporaryDirectory() as folder:
        dino = {"frame_backbone": save_backbone(Path(folder, "dino"), full_dino()), "frame_size": DINO_SIZE}
        model = random_model(shipped.card.architecture.model_copy(update=dino))
        model.backbone, model.adapted = shipped.backbone, shipped.adapted
        save_model(model, path := Path(folder, "model.safetensors"))
        timings = time_station(path, trials)
    wanted = ("report_to_token", "encode_afterwards")
    return [replace(timing, name=f"dino_{timing.name}") for timing in timings if timing.name in wanted]
