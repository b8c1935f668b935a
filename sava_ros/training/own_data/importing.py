"""Brings people's demonstrations into a run, one episode at a time. Each is taken once, so a rerun resumes."""

import hashlib
import math
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sava_ros.data.examples import Example, read_example, write_example
from sava_ros.data.plausibility import standing_offset
from sava_ros.data.trial import ACTION_HZ, Recording
from sava_ros.errors import ConfigError, DataError
from sava_ros.files import read_record, write_atomically
from sava_ros.progress import progress
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift
from sava_ros.station.life_cycle import MAX_TIME_LIMIT
from sava_ros.training.own_data.episodes import Episode
from sava_ros.training.own_data.source import SOURCE_FILE, Source, examples_in

SPARE_TIME = 1.5


@dataclass
class ImportReport:
    added: int = 0
    already_there: int = 0
    unusable: dict[str, str] = field(default_factory=dict)


class Importer:
    def __init__(self, run: Path, robot: Robot, image_size: int, frame_hz: float, instruction: str) -> None:
        self._run, self._folder, self._robot = run, run / "demonstrations", robot
        self._image_size, self._frame_hz, self._instruction = image_size, frame_hz, instruction
        self.source = read_record(run / SOURCE_FILE, Source) if (run / SOURCE_FILE).exists() else None
        if self.source is None and (self._folder / "recipe.json").exists():
            raise ConfigError(f"{run} holds simulated demonstrations; choose another --out")
        if self.source and (self.source.robot.model_dump(), self.source.image_size) != (robot.model_dump(), image_size):
            raise ConfigError(f"{run} was imported for another robot or image_size; choose another --out")
        self._instruction = instruction or (self.source.instruction if self.source else "")
        self._overrides = bool(instruction)

    def add(self, episodes: list[Episode]) -> ImportReport:
        report, paths = ImportReport(), examples_in(self._folder)
        known, number = {path.stem.partition("-")[2] for path in paths}, int(paths[-1].name[:6]) if paths else 0

        def load(episode: Episode) -> Recording | DataError | None:
            try:
                is_new = not known or _digest(episode.read(0, self._frame_hz)) not in known
                return episode.read(self._image_size, self._frame_hz) if is_new else None
            except DataError as error:
                return error

        threads = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(threads) as pool:
            # A few at a time, as each holds a file open until it is written.
            loaded = (
                one
                for at in range(0, len(episodes), 4 * threads)
                for one in pool.map(load, episodes[at : at + 4 * threads])
            )
            for episode, result in zip(episodes, progress(loaded, "import", len(episodes)), strict=True):
                if isinstance(result, DataError):
                    report.unusable[episode.name] = str(result)
                elif result is None or _digest(result) in known:
                    report.already_there += 1
                else:
                    number, report.added = number + 1, report.added + 1
                    self._write(self._folder / f"{number:06}-{_digest(result)}.safetensors", result)
                    known.add(_digest(result))
        if self.source:
            self._sum_up(self.source)
        return report

    def _write(self, path: Path, recording: Recording) -> None:
        instruction = self._instruction if self._overrides else recording.instruction or self._instruction
        if not instruction:
            raise ConfigError("these demonstrations do not say what they show; give --instruction")
        if self.source is None or (self.source.simulated and not recording.simulated):
            facts = {"task": "imported", "instruction": instruction, "time_limit": MAX_TIME_LIMIT}
            self._save(Source(robot=self._robot, image_size=self._image_size, simulated=recording.simulated, **facts))
        write_example(path, Example(recording.trial, Shift.zero(self._robot), recording.trial.commands, instruction))

    def _sum_up(self, source: Source) -> None:
        instructions: Counter[str] = Counter()
        offsets, seconds = [], []
        for path in examples_in(self._folder):
            example = read_example(path, with_frames=False)
            instructions[example.instruction] += 1
            offsets.append(standing_offset(example.trial, self._robot))
            seconds.append(len(example.intended) / ACTION_HZ)
        if seconds:
            found = {
                "instruction": instructions.most_common(1)[0][0],
                "time_limit": min(float(math.ceil(SPARE_TIME * np.quantile(seconds, 0.9))), MAX_TIME_LIMIT),
                "standing_offset": tuple(np.median(offsets, axis=0).tolist()),
            }
            self._save(source.model_copy(update=found))

    def _save(self, source: Source) -> None:
        write_atomically(self._run / SOURCE_FILE, source.model_dump_json(indent=1).encode())
        self.source = source


def _digest(recording: Recording) -> str:
    return hashlib.sha256(recording.trial.states.tobytes() + recording.trial.commands.tobytes()).hexdigest()[:12]
