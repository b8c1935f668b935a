"""Runs a station's nodes as child processes, where `ros2 launch` is absent."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from typing import IO, Self

from sava_ros.errors import USER_ERROR_STATUS
from sava_ros.nodes.wiring.environment import ros_environment
from sava_ros.station.graph import NodePlan, plan_nodes
from sava_ros.station.settings import StationSettings

PR_SET_PDEATHSIG = 1
PATIENCE_SECONDS = 8.0


class StationProcesses:
    def __init__(self, settings: StationSettings, log: IO[bytes] | None = None) -> None:
        self.plans = {plan.name: plan for plan in plan_nodes(settings)}
        self._environment, self._log = os.environ | ros_environment(settings.network), log
        self.children: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        for plan in self.plans.values():
            self.start(plan)
        return self

    def __exit__(self, *_: object) -> None:
        for child in self.children.values():
            child.send_signal(signal.SIGINT)
        deadline = time.monotonic() + PATIENCE_SECONDS
        for child in self.children.values():
            try:
                child.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()

    def start(self, plan: NodePlan) -> None:
        command = [sys.executable, "-P", "-m", "sava_ros.nodes.executables", plan.kind]
        command.append("--ros-args")
        for old, new in {"__node": plan.name, "__ns": plan.namespace, **plan.remappings}.items():
            command += ["-r", f"{old}:={new}"]
        for name, value in plan.parameters.items():
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]  # quoted, text stays text
        # Even if this process is killed outright, no node outlives it.
        follow_parent = partial(ctypes.CDLL(None).prctl, PR_SET_PDEATHSIG, int(signal.SIGTERM))
        self.children[plan.name] = subprocess.Popen(
            command, env=self._environment, stdout=self._log, stderr=self._log, preexec_fn=follow_parent
        )

    def exited(self) -> dict[str, int]:
        return {name: status for name, child in self.children.items() if (status := child.poll()) is not None}

    def supervise(self) -> int:
        """Wait until a node is misconfigured. After any other exit the rest stay up, and hold the arms."""
        known: dict[str, int] = {}
        while USER_ERROR_STATUS not in known.values() and len(known) < len(self.children):
            time.sleep(0.1)
            for name, status in self.exited().items() - known.items():
                print(f"sava: the {name} exited with status {status}", file=sys.stderr)
                known[name] = status
        return USER_ERROR_STATUS if USER_ERROR_STATUS in known.values() else 1
