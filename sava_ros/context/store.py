"""A station's context on disk: one small file, replaced whole at each change."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from sava_ros.context.evidence import Evidence, screened_evidence
from sava_ros.context.head_start import HeadStart
from sava_ros.context.history import Entry, History
from sava_ros.context.memory import Change, Memory, Outcome, Reading
from sava_ros.data.bags.reader import read_trial
from sava_ros.errors import DataError
from sava_ros.files import read_record, write_atomically
from sava_ros.model.encoder.intervals import MAX_INTERVALS
from sava_ros.model.model import Model
from sava_ros.robot.description import Settings


class _TrialOfVersion1(Reading):
    id: int


class StoredContext(Settings):
    format: Literal["sava-context"] = "sava-context"
    version: Literal[1, 2] = 2
    model_id: str
    revision: int = 0
    last_considered: int = 0
    refusal: str = ""
    memory: Memory = Memory()
    trials: list[_TrialOfVersion1] = []

    def migrated(self) -> "StoredContext":
        added = [
            Change(action="add", trial=old.id, readings={self.model_id: Reading(value=old.value, spread=old.spread)})
            for old in self.trials
        ]
        memory = Memory(changes=tuple(added)) if self.version == 1 else self.memory
        return self.model_copy(update={"version": 2, "trials": [], "memory": memory})


class ContextStore:
    def __init__(self, data_dir: Path, model: Model, bag_of: Callable[[int], Path]) -> None:
        self._path, self._model, self._bag_of = data_dir / "context.json", model, bag_of
        self._head_start: HeadStart | None = None
        self.history = History(data_dir)
        empty = StoredContext(model_id=model.identity)
        self.stored = read_record(self._path, StoredContext).migrated() if self._path.exists() else empty
        if self.stored.model_id != model.identity:
            self._take_up_model()

    @property
    def memory(self) -> Memory:
        return self.stored.memory

    def anticipate(self, trial_id: int) -> None:
        """Begin on a trial that is still running."""
        self.stop_anticipating()
        self._head_start = HeadStart(self._model, trial_id, self._bag_of(trial_id))

    def stop_anticipating(self) -> None:
        """Call it before exiting: a thread that is then inside torch would abort the process."""
        if self._head_start:
            self._head_start.finish()

    def consider(self, trial_id: int, outcome: Outcome) -> None:
        """Take a trial in, or note why not. A trial is only ever considered once."""
        if trial_id <= self.stored.last_considered:
            return
        memory, refusal, measured = self.memory, "", {}
        if outcome != "succeeded" or self._model.card.method == "grounded":
            try:
                evidence = self._encode(trial_id)
                if len(evidence.spread):
                    measured = {"causes": evidence.value.tolist(), "spread": evidence.spread.tolist()}
                memory = memory.after_trial(self._model, trial_id, outcome, evidence)
            except DataError as error:
                refusal = f"trial {trial_id} was left out: {error}"
        facts = {"trial": trial_id, "time": time.time(), "outcome": outcome, "model_id": self._model.identity}
        self.history.append(Entry.model_validate(facts | measured | {"refusal": refusal}))
        is_quiet = outcome == "succeeded" and (memory, refusal) == (self.memory, self.stored.refusal)
        self._commit(not is_quiet, last_considered=trial_id, memory=memory, refusal=refusal)

    def replace(self, memory: Memory) -> None:
        self._commit(True, memory=memory, refusal="")

    def _encode(self, trial_id: int) -> Evidence:
        card, early = self._model.card, self._head_start
        if early and early.trial_id == trial_id and (trial := early.finish()):
            return screened_evidence(self._model, trial, early.tokens)
        try:
            trial = read_trial(self._bag_of(trial_id), card.robot, card.architecture.image_size, MAX_INTERVALS)
        except (FileNotFoundError, PermissionError) as error:
            raise DataError(f"cannot read {error.filename}: {error.strerror}") from error
        return screened_evidence(self._model, trial)

    def _take_up_model(self) -> None:
        """Encode the bags that this model has not met."""
        changes, refusals, identity = [], {}, self._model.identity
        for change in self.memory.changes:
            try:
                if change.action == "add" and identity not in change.readings:
                    readings = change.readings | {identity: Reading.of(self._encode(change.trial))}
                    change = change.model_copy(update={"readings": readings})
            except DataError as error:
                refusals[change.trial] = f"trial {change.trial} was left out: {error}"
            if change.action == "drop":
                refusals.pop(change.trial, "")
            elif change.action == "reset" and not change.group:
                refusals.clear()
            changes.append(change)
        memory = self.memory.model_copy(update={"changes": tuple(changes)})
        self._commit(True, model_id=identity, memory=memory, refusal="; ".join(refusals.values()))

    def _commit(self, is_revision: bool, **changes: object) -> None:
        changed = self.stored.model_copy(update={**changes, "revision": self.stored.revision + is_revision})
        write_atomically(self._path, changed.model_dump_json(exclude={"trials"}).encode())
        self.stored = changed
