"""What a station remembers, as a value. The encoder node stores it and the evaluator does not; both change it here."""

from typing import Literal, Self

import numpy as np

from sava_ros.context.evidence import Evidence
from sava_ros.context.fusion import Context, build_context
from sava_ros.errors import EvidenceError, RefusedError
from sava_ros.model.model import Model
from sava_ros.robot.description import Settings

Outcome = Literal["failed", "succeeded", "probed"]
CHANGES_KEPT, LEAST_SHARE = 24, 1e-4
SAYS_NOTHING = 1e3  # as a spread


class Reading(Settings):
    value: list[float]
    spread: list[float]

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        return cls(value=evidence.value.tolist(), spread=evidence.spread.tolist())

    @property
    def evidence(self) -> Evidence:
        return Evidence(np.array(self.value), np.array(self.spread))


class Change(Settings):
    action: Literal["add", "drop", "reset"]
    trial: int = 0
    group: str = ""  # of a reset; empty for the whole station
    # By model identity: one model's evidence means nothing to another, and is kept for going back.
    readings: dict[str, Reading] = {}

    def __str__(self) -> str:
        if self.action == "reset":
            return f"the reset of {self.group or 'the station'}"
        return f"{'adding' if self.action == 'add' else 'dropping'} trial {self.trial}"


class Memory(Settings):
    """The context is what `changes` leave, so undoing one is forgetting it."""

    changes: tuple[Change, ...] = ()
    frozen: bool = False

    def trials(self, model: Model) -> dict[int, Evidence]:
        """Oldest first."""
        robot = model.card.robot
        found: dict[int, Evidence] = {}
        for change in self.changes:
            if reading := change.readings.get(model.identity):
                found[change.trial] = reading.evidence
            elif change.action == "drop":
                found.pop(change.trial, None)
            elif change.action == "reset" and change.group in robot.groups and model.card.method == "grounded":
                for evidence in found.values():
                    evidence.spread.reshape(2, -1)[:, robot.span_of(change.group)] = SAYS_NOTHING
                found = {trial: kept for trial, kept in found.items() if kept.spread.min() < SAYS_NOTHING}
            elif change.action == "reset":
                found.clear()
        return found

    def context(self, model: Model) -> Context:
        return build_context(model, list(self.trials(model).values()))

    def shares(self, model: Model) -> dict[int, float]:
        """How much of the context rests on each trial."""
        return dict(zip(self.trials(model), self.context(model).shares.tolist(), strict=True))

    def after_trial(self, model: Model, trial: int, outcome: Outcome, evidence: Evidence) -> Self:
        """A success counts only if it shows that the robot has changed. If frozen, that raises the alert."""
        added = self._with(Change(action="add", trial=trial, readings={model.identity: Reading.of(evidence)}))
        if outcome == "succeeded" or self.frozen:
            news = _news(self.context(model), added.context(model), model)
            if self.frozen and (news or outcome != "succeeded"):
                raise EvidenceError("the context is frozen" + (f", and {news}" if news else ""))
            if not news:
                return self
        return added._pruned(model)

    def dropped(self, model: Model, trial: int) -> Self:
        if trial not in self.trials(model):
            raise RefusedError(f"trial {trial} is not in the context")
        return self._thawed()._with(Change(action="drop", trial=trial))

    def reset(self, model: Model, group: str = "") -> Self:
        groups = model.card.robot.groups
        if group and group not in groups:
            raise RefusedError(f"no group {group!r}; there are: {', '.join(groups)}")
        if group and model.card.method != "grounded":
            raise RefusedError("a paper model's token cannot be split by arm; reset the whole station")
        return self._thawed()._with(Change(action="reset", group=group))

    def undone(self) -> Self:
        if not self._thawed().changes:
            raise RefusedError("there is nothing to undo")
        return self.model_copy(update={"changes": self.changes[:-1]})

    def _thawed(self) -> Self:
        if self.frozen:
            raise RefusedError("the context is frozen; unfreeze it first")
        return self

    def _with(self, change: Change) -> Self:
        return self.model_copy(update={"changes": (*self.changes, change)})

    def _pruned(self, model: Model) -> Self:
        """Old changes go once nothing rests on them, so that their bags can go too."""
        if len(self.changes) <= CHANGES_KEPT:
            return self
        shares = self.shares(model)
        needed = (
            at
            for at, change in enumerate(self.changes)
            if shares.get(change.trial, 0) > LEAST_SHARE or len(self.changes) - at <= CHANGES_KEPT
        )
        return self.model_copy(update={"changes": self.changes[next(needed) :]})


def _news(before: Context, after: Context, model: Model) -> str:
    if before.estimate is None or after.estimate is None:
        return ""
    robot = model.card.robot
    departures = after.estimate.departures(before.estimate.causes, robot)
    if departures[worst := departures.argmax()] <= 1:
        return ""
    joint, moved = robot.joints[worst % len(robot.joints)], (after.estimate.causes - before.estimate.causes)[worst]
    return f"{joint.name} has moved by {joint.describe(moved)}"
