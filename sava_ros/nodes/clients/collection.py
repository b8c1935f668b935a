"""Fills a training run from a running station. Ctrl-C ends it, and keeps what is finished."""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from sava_ros.data.examples import Example, write_example
from sava_ros.data.mapping import Mapping
from sava_ros.errors import ConfigError, DataError, RefusedError
from sava_ros.files import read_record
from sava_ros.model.card_file import read_card, require_robot
from sava_ros.nodes.clients.live_trials import LiveTrials
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift, draw_shift
from sava_ros.training.own_data.episodes import demonstrations_in
from sava_ros.training.own_data.importing import Importer
from sava_ros.training.own_data.source import SOURCE_FILE, Source, examples_in
from sava_ros.training.splits import ROLLOUTS_PER_STATION


def shift_to_inject(robot: Robot, degrees: float, *seed: int) -> Shift:
    bounds = np.radians(degrees) * robot.revolute
    if (bounds > robot.vector("max_shift")).any():
        raise ConfigError(f"--degrees {degrees:g} is beyond the robot's max_shift")
    return draw_shift("mixed", bounds, np.random.default_rng([*seed, 0, 4]))


def collect_rollouts(station: LiveTrials, run: Path, count: int, degrees: float, seed: int, time_limit: float) -> Path:
    if not (run / SOURCE_FILE).exists():
        raise ConfigError(f"{run} has no imported demonstrations; run `sava import` first")
    source, folder = read_record(run / SOURCE_FILE, Source), run / "rollouts"
    require_robot(read_card(station.model_path()), source.robot)
    if station.token.trial_ids:
        raise RefusedError(
            "the labels need a calibrated robot and an empty context; calibrate it, and reset the context"
        )
    with suppress(KeyboardInterrupt):
        for index in range(count):
            if not (path := folder / f"{index:06}.safetensors").exists():
                shift = shift_to_inject(source.robot, degrees, seed, index // ROLLOUTS_PER_STATION)
                title = f"Rollout {index + 1} of {count}"
                trial = station.rollout(title, shift, source.robot, source.image_size, time_limit)
                write_example(path, Example(trial, shift, trial.commands))
                print(f"{title} is kept", file=sys.stderr)
    return folder


def collect_demonstrations(
    station: LiveTrials, importer: Importer, robot: Robot, run: Path, count: int, time_limit: float
) -> Path:
    folder = run / "demonstrations"
    with suppress(KeyboardInterrupt):
        while (kept := len(examples_in(folder))) < count:
            if bag := station.demonstration(f"Demonstration {kept + 1} of {count}", time_limit):
                for reason in importer.add(list(demonstrations_in(bag, robot, Mapping()))).unusable.values():
                    raise DataError(f"that demonstration is unusable: {reason}")
    return folder
