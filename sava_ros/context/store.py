"""A station's context on disk: one small file, replaced whole at each change."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np

from sava_ros.context.evidence import Evidence, encode_trial
from sava_ros.context.fusion import Context, build_context
from sava_ros.data.bags.reader import read_trial
from sava_ros.errors import DataError
from sava_ros.files import read_record, write_atomically
from sava_ros.model.model import Model
from sava_ros.robot.description import Settings


class StoredTrial(Settings):
    id: int
    value: list[float]
    spread: list[float]


class StoredContext(Settings):
    format: Literal["sava-context"] = "sava-context"
    version: Literal[1] = 1
    model_id: str
    revision: int = 0
    last_considered: int = 0
    refusal: str = ""
    trials: list[StoredTrial] = []


class ContextStore:
    def __init__(self, data_dir: Path, model: Model, bag_of: Callable[[int], Path]) -> None:
        self._path, self._model, self._bag_of = data_dir / "context.json", model, bag_of
        empty = StoredContext(model_id=model.identity)
        self.stored = read_record(self._path, StoredContext) if self._path.exists() else empty
        if self.stored.model_id != model.identity:
            # Another model's evidence means nothing to this one, but its bags do.
            trials, refusal = self._encode([trial.id for trial in self.stored.trials])
            self._commit(model_id=model.identity, trials=trials, refusal=refusal)

    def context(self) -> Context:
        evidence = [Evidence(np.array(trial.value), np.array(trial.spread)) for trial in self.stored.trials]
        return build_context(self._model, evidence)

    def consider(self, trial_id: int) -> None:
        """Add a failed trial, or note why not. A trial is only ever considered once."""
        if trial_id > self.stored.last_considered:
            added, refusal = self._encode([trial_id])
            self._commit(last_considered=trial_id, trials=self.stored.trials + added, refusal=refusal)

    def reset(self) -> None:
        self._commit(trials=[], refusal="")

    def _encode(self, trial_ids: list[int]) -> tuple[list[StoredTrial], str]:
        """The trials that can be used, and why the others cannot."""
        card, trials, refusals = self._model.card, [], []
        for trial_id in trial_ids:
            try:
                trial = read_trial(self._bag_of(trial_id), card.robot, card.architecture.image_size)
                evidence = encode_trial(self._model, trial)
                trials.append(StoredTrial(id=trial_id, value=evidence.value.tolist(), spread=evidence.spread.tolist()))
            except DataError as error:
                refusals.append(f"trial {trial_id} was left out: {error}")
        return trials, "; ".join(refusals)

    def _commit(self, **changes: object) -> None:
        changed = self.stored.model_copy(update={**changes, "revision": self.stored.revision + 1})
        write_atomically(self._path, changed.model_dump_json().encode())
        self.stored = changed
