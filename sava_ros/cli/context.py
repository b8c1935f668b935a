"""A station's context, put into words."""

from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from sava_ros.context.estimate import Estimate
from sava_ros.errors import RefusedError
from sava_ros.files import write_atomically
from sava_ros.robot.description import Robot

WORN_JOINTS = 4


def export_estimate(estimate: Estimate | None, robot: Robot, path: Path) -> None:
    if estimate is None:
        raise RefusedError("there is no estimate to export: that takes a grounded model and an accepted trial")
    write_atomically(path.expanduser(), estimate.as_yaml(robot).encode())


def _described(operator: Any, history: int) -> tuple[Any, Robot]:
    reply = operator.call("describe_context", history=history)
    return reply, Robot.model_validate_json(reply.robot)


def explain(operator: Any, export: Path | None) -> tuple[dict[str, Any], list[str]]:
    (described, robot), token = _described(operator, 0), operator.token
    result = {"revision": token.revision, "trials": list(token.trial_ids), "refusal": token.refusal}
    result["frozen"] = described.frozen
    lines = [f"trials in the {'frozen ' * described.frozen}context: {', '.join(map(str, token.trial_ids)) or 'none'}"]
    lines += [token.refusal] * bool(token.refusal)
    if estimate := Estimate.in_token(token):
        result |= estimate.as_json(robot)
        lines += estimate.table(robot)
    if export:
        export_estimate(estimate, robot, export)
    return result, lines


def list_trials(operator: Any, history: int) -> dict[str, Any]:
    """With a `history`, also each trial's whole error for the joints that have changed most over it."""
    described, robot = _described(operator, history)
    trials = list(described.trials)[-history:]
    errors = {trial.trial_id: np.add(trial.bias, trial.offset) for trial in trials if history and trial.bias}
    wear = np.ptp(list(errors.values()), axis=0) / robot.vector("max_shift") if errors else np.empty(0)
    worn = np.argsort(-wear)[:WORN_JOINTS]
    rows = [["trial", "when", "outcome", "share", *(robot.joint_names[joint] for joint in worn), ""]]
    for trial in trials:
        when = f"{datetime.fromtimestamp(trial.time):%Y-%m-%d %H:%M}" if trial.time else ""
        cells = [robot.joints[at].describe(errors[trial.trial_id][at]) if trial.bias else "" for at in worn]
        share = f"{trial.share:.0%}" * trial.in_context
        rows.append([str(trial.trial_id), when, trial.outcome, share, *cells, trial.refusal])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    fields = ("trial_id", "time", "outcome", "refusal", "in_context", "share")
    listed = [
        {name: getattr(trial, name) for name in fields}
        | {name: dict(zip(robot.joint_names, getattr(trial, name), strict=False)) for name in ("bias", "offset")}
        for trial in trials
    ]
    return {"accepted": True, "frozen": described.frozen, "trials": listed, "message": table if trials else "no trials"}
