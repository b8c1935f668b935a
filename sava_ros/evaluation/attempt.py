"""One trial of an episode. Its result can be kept, under a name that hashes all that decides it."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sava_ros import __version__
from sava_ros.context.evidence import screened_evidence
from sava_ros.context.memory import Reading
from sava_ros.control.probe import probe_actions
from sava_ros.errors import DataError
from sava_ros.evaluation.hardship import Hardship
from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.evaluation.workers import shared_model, shared_policy
from sava_ros.files import read_record, write_atomically
from sava_ros.robot.description import Settings
from sava_ros.robot.shift import Shift
from sava_ros.sim.simulation import scene_stream, shared_simulation


class Result(Settings):
    succeeded: bool
    is_encoded: bool
    reading: Reading | None = None  # none for an encoded trial that was refused


@dataclass(frozen=True)
class Attempt:
    task: str
    model: Path
    instruction: str
    hardship: Hardship
    number: int
    token: np.ndarray | None  # none for the base policy
    correction: Shift

    def result(self, encoded: bool, kept_in: Path | None) -> Result:
        """Methods and protocols that come to the same trial share it."""
        if kept_in is None:
            return self._run(encoded)
        file = kept_in / f"{hashlib.sha256(repr(self._causes()).encode()).hexdigest()[:24]}.json"
        if not file.exists() or (result := read_record(file, Result)).is_encoded < encoded:
            write_atomically(file, (result := self._run(encoded)).model_dump_json().encode())
        return result

    def _causes(self) -> list[object]:
        hardship, number = self.hardship, self.number
        scene = hardship.seed, hardship.episode, number, hardship.surroundings(number), hardship.corruption(number)
        arrays = hardship.shift(number).causes, self.correction.causes, *([] if self.token is None else [self.token])
        policy = shared_model(self.model).identity, self.instruction, number < hardship.probes
        return [__version__, self.task, scene, policy, [(array + 0.0).tolist() for array in arrays]]  # -0.0 is 0.0

    def _run(self, encoded: bool) -> Result:
        simulation, model, hardship = shared_simulation(self.task), shared_model(self.model), self.hardship
        rng = scene_stream(hardship.seed, hardship.episode, self.number)
        held = simulation.reset(rng, hardship.shift(self.number), hardship.surroundings(self.number))
        tape, succeeded = Tape(simulation, model.card.architecture.image_size), False
        if self.number < hardship.probes:
            tape.play(probe_actions(simulation.robot, held), held)
        else:
            policy = shared_policy(self.model, self.token is None, self.instruction)
            policy.seed(int(rng.integers(2**31)))
            if self.token is not None:
                policy.set_token(self.token)
            succeeded = run_policy(simulation, tape, policy, self.correction)
        if encoded:
            with suppress(DataError):
                evidence = screened_evidence(model, hardship.as_recorded(self.number, tape.trial()))
                return Result(succeeded=succeeded, is_encoded=True, reading=Reading.of(evidence))
        return Result(succeeded=succeeded, is_encoded=encoded)
