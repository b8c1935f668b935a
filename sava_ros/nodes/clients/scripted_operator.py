"""Plays the person beside a simulated station: starts trials, watches them and reports."""

import time
from pathlib import Path

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray

from sava_ros.evaluation.watched_trial import WatchedTrial
from sava_ros.msg import StationStatus
from sava_ros.nodes.clients.operator import Operator
from sava_ros.nodes.wiring import qos
from sava_ros.robot.timing import stamp_of


class ScriptedOperator(Operator):
    @property
    def ready(self) -> bool:
        """With no drivers of its own, a station is as ready as it gets once its nodes are up."""
        return bool(self.status and self.token and (not self.status.drivers or (self.status.ready and self.scenes)))

    def figure(self, node: str, key: str) -> str:
        """From that node's next diagnostics."""
        found: list[str] = []

        def take(message: DiagnosticArray) -> None:
            own = (status for status in message.status if status.name == f"{self.namespace}/{node}")
            found.extend(pair.value for status in own for pair in status.values if pair.key == key)

        subscription = self.node.create_subscription(DiagnosticArray, "/diagnostics", take, qos.STREAM)
        self.expect(key, lambda: found)
        self.node.destroy_subscription(subscription)
        return found[0]

    def run_trial(self, report_as_failed: bool = False) -> WatchedTrial:
        """Watch until the task is done or the trial ends, and report what was seen."""
        last_scene = self.scenes[-1].scene
        started = self.insist("start_trial")
        self.scenes.clear()

        def over() -> bool:
            ended = self.status.trial_id == started.trial_id and self.status.state != StationStatus.RUNNING
            return bool(self.scenes and self.scenes[-1].scene > last_scene and (ended or self.scenes[-1].solved))

        self.expect("end of the trial", over, seconds=60)
        seen = [scene for scene in self.scenes if scene.scene > last_scene]
        failed, reported_at, token_seconds = report_as_failed or not seen[-1].solved, time.monotonic(), None
        reply = self.insist("report_failure" if failed else "report_success")
        if failed:
            self.expect("new token", lambda: self.token.last_considered == started.trial_id)
            token_seconds = time.monotonic() - reported_at
        times = np.array(list(map(stamp_of, seen)))
        poses = np.array([scene.pose for scene in seen])
        return WatchedTrial(seen[-1].solved, seen[-1].miss, Path(reply.bag), times - times[0], poses, token_seconds)
