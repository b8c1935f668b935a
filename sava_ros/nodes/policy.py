"""The policy: sensors and the latched token in, commands at 200 Hz out."""

import time
from functools import partial
from uuid import uuid4

import cv2
import numpy as np
import torch
from sensor_msgs.msg import Image, JointState

from sava_ros.control.inputs import Inputs
from sava_ros.control.pilot import Pilot
from sava_ros.model.card_file import require_robot
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
from sava_ros.msg import ContextToken, PolicyStatus, StationStatus, TrialEvent
from sava_ros.nodes import qos
from sava_ros.nodes.messages import JointPublisher
from sava_ros.nodes.station_node import HEARTBEAT_SECONDS, HEARTBEAT_TIMEOUT, StationNode
from sava_ros.robot.description import COMMAND_HZ, load_robot
from sava_ros.robot.topics import command_topic, image_topic, state_topic


class PolicyNode(StationNode):
    def __init__(self) -> None:
        super().__init__("policy")
        torch.set_num_threads(1)
        cv2.setNumThreads(1)
        robot = load_robot(self.setting("robot", "piper", "The robot whose limits apply."))
        self._model = load_model(self.required_path("model", "The model file."))
        require_robot(self._model.card, robot)
        self._inputs = Inputs(robot, self._model.card)
        self._pilot = Pilot(robot, Policy(self._model), self._inputs)
        self._token: ContextToken | None = None
        self._recorder_heard_at = float("-inf")
        self._trial_id, self._commander, self._fault = 0, "", ""

        self._commands = JointPublisher(self, robot, [command_topic(group) for group in robot.groups])
        self._status = self.create_publisher(PolicyStatus, "policy_status", qos.STREAM)
        for group in robot.groups:
            self.create_subscription(JointState, state_topic(group), partial(self._on_joints, group), qos.NEWEST)
        for camera in robot.cameras:
            self.create_subscription(Image, image_topic(camera), partial(self._on_image, camera), qos.NEWEST)
        self.create_subscription(ContextToken, "context_token", self._on_token, qos.LATCHED)
        self.create_subscription(TrialEvent, "trial_event", self._on_event, qos.EVENTS)
        self.create_subscription(StationStatus, "status", self._on_status, qos.LATCHED)
        self.create_timer(1 / COMMAND_HZ, self._tick)
        self.create_timer(HEARTBEAT_SECONDS, self._report)
        self.publish_diagnostics(self._diagnose)

    def finish(self) -> None:
        self._pilot.hold("the policy was shut down")
        self._tick()
        self._report()

    def _on_joints(self, group: str, message: JointState) -> None:
        self._inputs.take_joints(group, message, time.monotonic())

    def _on_image(self, camera: str, message: Image) -> None:
        self._inputs.take_image(camera, message, time.monotonic())

    def _on_token(self, message: ContextToken) -> None:
        self._token = message

    def _on_status(self, _: StationStatus) -> None:
        self._recorder_heard_at = time.monotonic()

    def _on_event(self, event: TrialEvent) -> None:
        if event.kind != TrialEvent.STARTED:
            self._pilot.hold(event.reason or event.kind)
            return
        now = time.monotonic()
        self._trial_id, self._commander, self._fault = event.trial_id, f"trial-{event.trial_id}-{uuid4().hex[:8]}", ""
        if problem := self._problem(now):
            self._fault = problem
            self._pilot.stand_down(problem)
        elif self._token:
            self._pilot.start(np.array(self._token.token), event.time_limit, now)

    def _problem(self, now: float) -> str:
        context = self._token
        if context is None:
            return "no context token has come from the encoder"
        if context.model_id != self._model.identity:
            return f"the context token is from model {context.model_id}, not {self._model.identity}"
        if len(context.token) != self._model.card.architecture.width or not np.isfinite(context.token).all():
            return "the context token is malformed"
        return self._recorder_problem(now) or self._inputs.problem(now)

    def _recorder_problem(self, now: float) -> str:
        return "the recorder is silent" if now - self._recorder_heard_at > HEARTBEAT_TIMEOUT else ""

    def _tick(self) -> None:
        now, was_driving = time.monotonic(), not self._pilot.held_because
        if problem := self._recorder_problem(now):
            self._pilot.hold(problem)
        if (command := self._pilot.tick(now)) is not None:
            self._commands.publish(self.header(self._commander), command)
        if was_driving and self._pilot.held_because:
            self._fault = self._pilot.held_because
            self.get_logger().warning(f"holding: {self._fault}")
            self._report()

    def _report(self) -> None:
        status = PolicyStatus(header=self.header(), trial_id=self._trial_id, held_because=self._pilot.held_because)
        status.problem = self._problem(time.monotonic())
        status.last_considered = self._token.last_considered if self._token else 0
        self._status.publish(status)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        now = time.monotonic()
        figures = {topic: watch.describe(now) for topic, watch in self._inputs.watches.items()}
        return self._fault or self._problem(now), figures | {"chunk latency": f"{self._pilot.latency * 1000:.1f} ms"}
