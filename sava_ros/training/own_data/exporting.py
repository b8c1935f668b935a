"""Bags, and a run's examples, as a LeRobot data set."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from sava_ros.data.bags.reader import images_in, pixels_of, read_bag
from sava_ros.data.examples import read_example
from sava_ros.data.lerobot.writer import DataSetWriter
from sava_ros.data.mapping import Mapping
from sava_ros.data.trial import ACTION_HZ, Recording
from sava_ros.errors import ConfigError, DataError
from sava_ros.files import read_record
from sava_ros.progress import progress
from sava_ros.robot.description import Robot
from sava_ros.training.own_data.episodes import find_bags, outcome_of
from sava_ros.training.own_data.source import SOURCE_FILE, Source, examples_in

Views = Iterator[tuple[str, np.ndarray]]


def _nearest_frames(bag: Path, robot: Robot, mapping: Mapping, recording: Recording) -> Views:
    steps, given = len(recording.trial.states), dict.fromkeys(robot.cameras, 0)
    latest: dict[str, tuple[float, np.ndarray]] = {}
    for camera, moment, message in images_in(bag, robot, mapping):
        if camera in latest:
            before, pixels = latest[camera]
            while given[camera] < steps and recording.start + given[camera] / ACTION_HZ < (before + moment) / 2:
                given[camera] += 1
                yield camera, pixels
        latest[camera] = moment, np.array(pixels_of(message, mapping))
    for camera, (_, pixels) in latest.items():
        yield from [(camera, pixels)] * (steps - given[camera])


def _from_example(path: Path, robot: Robot) -> tuple[Recording, Views]:
    """It starts at its first frame, and each frame stays until the next."""
    example, source = read_example(path), path.parents[1] / SOURCE_FILE
    trial, first = example.trial, example.trial.frame_steps[0]
    if trial.frames.shape[1] != len(robot.cameras) or trial.states.shape[1] != len(robot.joints):
        raise DataError(f"it is not of a {robot.name}")
    shown = np.searchsorted(trial.frame_steps, np.arange(first, len(trial.states)), "right") - 1
    views = ((camera, trial.frames[frame, view]) for frame in shown for view, camera in enumerate(robot.cameras))
    simulated = not source.exists() or read_record(source, Source).simulated
    trial = replace(trial, states=trial.states[first:], commands=trial.commands[first:])
    return Recording(trial, example.instruction, simulated), views


def export(
    paths: list[Path], out: Path, robot: Robot, mapping: Mapping, instruction: str, only_successes: bool
) -> tuple[DataSetWriter, dict[str, str]]:
    """`out` appears whole or not at all. Also returns what was left out, and why."""
    if out.exists():
        raise ConfigError(f"{out} already exists; choose another --out")
    sources = [found for path in paths for found in (path.is_dir() and examples_in(path)) or find_bags(path)]
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}") as scratch:
        writer, unusable = DataSetWriter(Path(scratch, "whole"), robot), {}
        for path in progress(sources, "export", len(sources)):
            try:
                if path.suffix == ".safetensors":
                    recording, views = _from_example(path, robot)
                elif only_successes and outcome_of(path) != "succeeded":
                    raise DataError("it was not reported as a success")
                else:
                    recording = read_bag(path, robot, mapping, 0)
                    views = _nearest_frames(path, robot, mapping, recording)
                writer.add(replace(recording, instruction=recording.instruction or instruction), views)
            except DataError as error:
                unusable[str(path)] = str(error)
        if not writer.episodes:
            raise DataError(f"nothing to export: {next(iter(unusable.values()), 'no bag or example was found')}")
        writer.finish()
        Path(scratch, "whole").rename(out)
    return writer, unusable
