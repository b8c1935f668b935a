"""A known shift, put between a policy and a calibrated robot to collect what a miscalibrated one would do."""

from dataclasses import replace

import numpy as np
from pydantic import ValidationError

from sava_ros.data.trial import Trial
from sava_ros.errors import RefusedError
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift, ShiftEntry

RAMP_SECONDS = 0.3
TELEOPERATED = "teleoperated"  # the reason of a start that has no policy


def label_of(command: list[float], reading: list[float], robot: Robot) -> str:
    """The reason of a start that injects this, as an entry of a shift file. Empty if it injects nothing."""
    if not command and not reading:
        return ""
    if not len(command) == len(reading) == len(robot.joints):
        raise RefusedError(f"an injected shift needs {len(robot.joints)} values each for command and reading")
    shift = Shift(np.array(command), np.array(reading))
    if not (
        abs(np.stack([shift.command, shift.reading, shift.command - shift.reading])) <= robot.vector("max_shift")
    ).all():
        raise RefusedError("an injected shift must be within each joint's max_shift")
    return ShiftEntry(**shift.by_joint(robot)).model_dump_json()


def as_the_policy_met_it(trial: Trial, shift: Shift) -> Trial:
    """A bag has what the robot really read, and was really sent."""
    states, commands = shift.precompensate(trial.states, trial.commands)
    return replace(trial, states=states, commands=commands, frame_states=trial.frame_states - shift.reading)


class Injection:
    def __init__(self, robot: Robot, label: str = "") -> None:
        try:
            entry = ShiftEntry.model_validate_json(label or "{}")
        except ValidationError as error:
            raise RefusedError("the start has a label that is no shift") from error
        command, reading = (
            [part.get(name, 0.0) for name in robot.joint_names] for part in (entry.command, entry.reading)
        )
        label_of(command, reading, robot)
        self.misreading, self._bias = np.array(reading), np.subtract(command, reading)
        self.is_active = any(command + reading)
        self._lower, self._upper = robot.vector("lower"), robot.vector("upper")
        self._began_at: float | None = None
        self._share = 0.0

    def sent_for(self, command: np.ndarray, now: float, is_held: bool) -> np.ndarray:
        """The bias comes in gradually, so that the first command is no jump."""
        if not self.is_active:
            return command
        self._began_at = now if self._began_at is None else self._began_at
        if not is_held:
            self._share = min((now - self._began_at) / RAMP_SECONDS, 1.0)
        return np.clip(command + self.misreading + self._share * self._bias, self._lower, self._upper)
