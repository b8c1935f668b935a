"""A measured shift, and how it is put to people. It needs no torch, so `sava ctl` starts quickly."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import yaml

from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift

NOTICEABLE, SIGNIFICANT = 0.0125, 3.0  # a share of `max_shift`, and standard deviations
INTERVAL_90 = 1.645
FAULTS = ("", "actuation bias", "encoder offset", "both")


@dataclass(frozen=True)
class Estimate:
    causes: np.ndarray
    spread: np.ndarray

    @classmethod
    def in_token(cls, token: Any) -> "Estimate | None":
        """Of a `ContextToken`, if it has measured anything."""
        if not (token.joint_names and token.trial_ids):
            return None
        return cls(np.append(token.bias, token.offset), np.append(token.bias_std, token.offset_std))

    @property
    def shift(self) -> Shift:
        return Shift.from_causes(self.causes)

    def departures(self, other: np.ndarray | float, robot: Robot) -> np.ndarray:
        """How far each cause is from `other`. Above 1 it is both certain and large enough to matter."""
        least = np.maximum(NOTICEABLE * np.tile(robot.vector("max_shift"), 2), SIGNIFICANT * self.spread)
        return np.asarray(abs(self.causes - other) / least)

    def by_joint(self, robot: Robot) -> dict[str, dict[str, Any]]:
        """In degrees, or millimetres for a gripper."""
        scale = [joint.display_scale for joint in robot.joints]
        (biases, offsets), (bias_stds, offset_stds) = (
            part.reshape(2, -1) * scale for part in (self.causes, self.spread)
        )
        faults = self._faults(robot)
        return {
            joint.name: {"unit": "degree" if joint.unit == "rad" else "mm", "looks_like": faults[at]}
            | {"bias": biases[at], "bias_std": bias_stds[at], "offset": offsets[at], "offset_std": offset_stds[at]}
            for at, joint in enumerate(robot.joints)
        }

    def as_json(self, robot: Robot) -> dict[str, Any]:
        return {"shift": self.shift.by_joint(robot), "joints": self.by_joint(robot)}

    def table(self, robot: Robot) -> list[str]:
        rows = [("", "actuation bias", "encoder offset", "looks like")]
        columns = robot.joints, self.causes.reshape(2, -1).T, self.spread.reshape(2, -1).T, self._faults(robot)
        for joint, values, spreads, fault in zip(*columns, strict=True):
            bias, offset = map(joint.describe, values, spreads)
            rows.append((joint.name, bias, offset, fault))
        return ["{:<22}{:<20}{:<20}{}".format(*row).rstrip() for row in rows]

    def as_yaml(self, robot: Robot) -> str:
        """A shift file, under the table as a comment."""
        comment = [f"# {' '.join(line.splitlines())}\n" for line in self.table(robot)]
        return "".join(comment) + yaml.safe_dump([self.shift.by_joint(robot)], sort_keys=False)

    def _faults(self, robot: Robot) -> list[str]:
        has_bias, has_offset = self.departures(0.0, robot).reshape(2, -1) > 1
        return [FAULTS[index] for index in has_bias + 2 * has_offset]
