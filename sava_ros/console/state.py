"""The station as the page shows it."""

import time
from typing import Any

from sava_ros.console.station import Station
from sava_ros.context.estimate import Estimate

HISTORY = 50
HEADLINES = {"idle": "Ready", "starting": "Starting", "running": "Running", "held": "Holding: how did it go?"}


def _joints(station: Station, token: Any) -> list[dict[str, Any]]:
    if not (estimate := token and Estimate.in_token(token)):
        return []
    robot = station.robot
    pairs = zip(robot.joints, estimate.causes.reshape(2, -1).T, estimate.spread.reshape(2, -1).T, strict=True)
    faults = estimate.by_joint(robot)
    return [
        {
            "name": joint.name,
            "causes": list(map(joint.describe, causes, spreads)),
            "share": float(causes.sum() / joint.max_shift),
            "looks_like": faults[joint.name]["looks_like"],
        }
        for joint, causes, spreads in pairs
    ]


def describe_state(station: Station) -> dict[str, Any]:
    status, token, scene = map(station.newest, ("status", "context_token", "sim/scene"))
    state = {
        "now": time.monotonic(),
        "namespace": station.namespace,
        "instruction": station.instruction,
        "cameras": station.robot.cameras,
        "faults": [f"{node}: {fault}" for node, fault in sorted(station.faults().items())],
        "joints": _joints(station, token),
        "history_key": [token.revision, token.last_considered] if token else None,
        "can_knock": station.offers("sim/knock"),
        "scene": scene and f"{'done' if scene.solved else 'not done'}, {scene.miss * 1000:.0f} mm from the goal",
    }
    if not status:
        return state | {
            "state": "silent",
            "headline": "The station is silent",
            "message": "its recorder is not running",
        }
    return state | {
        "state": status.state,
        "headline": "Not ready" if status.state == "idle" and not status.ready else HEADLINES[status.state],
        "message": status.message,
        "ready": status.ready,
        "trial": status.trial_id,
        "has_motors": bool(set(status.drivers) - {"simulator"}),
    }


def describe_history(station: Station) -> dict[str, Any]:
    described = station.call("describe_context", history=HISTORY)
    fields = ("trial_id", "time", "outcome", "refusal", "note", "in_context", "share")
    trials = [
        {key: getattr(trial, key) for key in fields} | {"has_video": bool(trial.bag)} for trial in described.trials
    ]
    return {"frozen": described.frozen, "trials": trials[::-1]}
