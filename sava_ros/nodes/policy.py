"""The policy: sensors and the latched token in, commands at 200 Hz out."""

import time
from collections.abc import Callable
from functools import partial
from uuid import uuid4

import cv2
import numpy as np
import torch
from sensor_msgs.msg import JointState

from sava_ros.control.injection import TELEOPERATED, Injection
from sava_ros.control.inputs import Inputs
from sava_ros.control.pilot import Pilot
from sava_ros.control.planner import LiveController, Planner
from sava_ros.control.probe import PROBE, Probe
from sava_ros.control.source import Source
from sava_ros.errors import RefusedError
from sava_ros.model.card_file import require_robot
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
from sava_ros.msg import ContextToken, PolicyStatus, StationStatus, TrialEvent
from sava_ros.nodes.parts.external_policy import ExternalPolicy
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox
from sava_ros.nodes.wiring.messages import IMAGE_TYPES, JointPublisher
from sava_ros.nodes.wiring.scheduling import INFERENCE_PRIORITY, POLICY_PRIORITY, ask_for_real_time
from sava_ros.nodes.wiring.station_node import HEARTBEAT_SECONDS, HEARTBEAT_TIMEOUT, StationNode
from sava_ros.robot.description import load_robot
from sava_ros.robot.timing import STALE_SECONDS, TICK, stamp_of
from sava_ros.robot.topics import command_topic, image_topic, state_topic
from sava_ros.safety.commander import trial_prefix


class PolicyNode(StationNode):
    def __init__(self) -> None:
        super().__init__("policy", is_paced=True)
        torch.set_num_threads(1)
        cv2.setNumThreads(1)
        robot = self._robot = load_robot(self.argument("robot"))
        self._model = load_model(self.required_path("model", "The model file."))
        require_robot(self._model.card, robot)
        images = self.argument("images")
        self._inputs, self._world = Inputs(robot, self._model.card, images), self.world_clock()
        instruction = self.argument("instruction")
        self._pilot = Pilot(robot, self._inputs)
        # One or the other, so that a token and a direct correction never apply together.
        self._brain: Planner | ExternalPolicy = (
            ExternalPolicy(self, robot, self._inputs)
            if self.argument("policy") == "external"
            else Planner(robot, Policy(self._model, instruction=instruction), self._inputs)
        )
        self._injection = Injection(robot)
        self._token: ContextToken | None = None
        self._recorder_heard_at, self._ticked_at = float("-inf"), time.monotonic()
        self._trial_id, self._commander, self._fault = 0, "", ""

        self._commands = JointPublisher(self, robot, command_topic)
        self._status = self.publisher(PolicyStatus, "policy_status", qos.STREAM)
        self._joints = {group: Inbox(self, JointState, state_topic(group), qos.RECENT) for group in robot.groups}
        self._images = {
            camera: Inbox(self, IMAGE_TYPES[images], image_topic(camera, images), qos.NEWEST)
            for camera in robot.cameras
        }
        self._tokens = Inbox(self, ContextToken, "context_token", qos.LATCHED)
        self._events = Inbox(self, TrialEvent, "trial_event", qos.EVENTS)
        self._recorder = Inbox(self, StationStatus, "status", qos.LATCHED, raw=True)
        self.every(TICK, self._listen_and_tick)
        self.every(TICK / 2, self._look)  # taking frames is slow, so no command waits for it
        self.every(HEARTBEAT_SECONDS, self._report)
        self.publish_diagnostics(self._diagnose)
        if isinstance(self._brain, Planner) and self._brain.is_quick:  # a slow one could starve the station
            self._brain.worker.submit(ask_for_real_time, INFERENCE_PRIORITY, is_inherited=False)
        self._scheduling = ask_for_real_time(POLICY_PRIORITY, is_inherited=False)

    def finish(self) -> None:
        self._pilot.hold("the policy was shut down")
        self._tick()
        self._report()

    def _listen_and_tick(self) -> None:
        for _ in self._recorder:
            self._recorder_heard_at = time.monotonic()
        for token in self._tokens:
            self._on_token(token)
        for event in self._events:
            self._on_event(event)
        self._tick()

    def _on_token(self, message: ContextToken) -> None:
        self._token = message
        if self._pilot.held_because and isinstance(self._brain, ExternalPolicy):
            self._brain.take_up(message)

    def _on_event(self, event: TrialEvent) -> None:
        if event.kind != TrialEvent.STARTED:
            self._pilot.hold(event.reason or event.kind)
            return
        self._tick()  # or the inputs could be as old as a stall
        self._look()
        self._trial_id, self._commander = event.trial_id, trial_prefix(event.trial_id) + uuid4().hex[:8]
        self._fault = ""
        if event.reason == TELEOPERATED:
            self._pilot.stand_down(TELEOPERATED)
        elif (
            problem := self._problem()
            or self._too_old(event)
            or self._inject("" if event.reason == PROBE else event.reason)
        ):
            self._fault = problem
            self._pilot.stand_down(problem)
        elif self._token:
            self._pilot.start(self._source(event.reason, self._token), event.time_limit, self._world.now)

    def _source(self, reason: str, token: ContextToken) -> Callable[[np.ndarray], Source]:
        if reason == PROBE:
            return partial(Probe, self._robot, self._model.card.statistics.start)
        if isinstance(self._brain, ExternalPolicy):
            self._brain.take_up(token)
            return self._brain.relay()
        self._brain.take_up(np.array(token.token))
        return partial(LiveController, self._brain)

    def _inject(self, label: str) -> str:
        """The pilot meets the shift as it would a real one, and is never told it."""
        try:
            before, self._injection = self._injection, Injection(self._robot, label)
        except RefusedError as error:
            return str(error)
        self._inputs.misreading = self._injection.misreading
        if before.is_active or self._injection.is_active:
            self._pilot.forget_command()
        return ""

    def _too_old(self, event: TrialEvent) -> str:
        age = self.get_clock().now().nanoseconds / 1e9 - stamp_of(event)
        return "the start came too late" if age > HEARTBEAT_TIMEOUT else ""

    def _problem(self) -> str:
        context = self._token
        if context is None:
            return "no context token has come from the encoder"
        if context.model_id != self._model.identity:
            return f"the context token is from model {context.model_id}, not {self._model.identity}"
        if len(context.token) != self._model.card.architecture.width or not np.isfinite(context.token).all():
            return "the context token is malformed"
        return self._outside_problem() or self._inputs.problem(self._world.now)

    def _outside_problem(self) -> str:
        is_silent = time.monotonic() - self._recorder_heard_at > HEARTBEAT_TIMEOUT
        return "the recorder is silent" if is_silent else self._world.problem

    def _tick(self) -> None:
        wall, was_driving = time.monotonic(), not self._pilot.held_because
        if wall - self._ticked_at > STALE_SECONDS:
            self._pilot.hold("the policy was stalled, so its commands are stale")
        self._ticked_at, now = wall, self._world.advance(wall)
        if external := self._brain if isinstance(self._brain, ExternalPolicy) else None:
            external.pass_on_commands(self._pilot.source, now)
        for group, inbox in self._joints.items():
            for message in inbox:
                if self._inputs.take_joints(group, message, now) and external:
                    external.pass_on_reading(group, message)
        if problem := self._outside_problem():
            self._pilot.hold(problem)
        if (command := self._pilot.tick(now)) is not None:
            self._commands.publish(
                self.header(self._commander), self._injection.sent_for(command, now, bool(self._pilot.held_because))
            )
        if was_driving and self._pilot.held_because:
            self._fault = self._pilot.held_because
            self.get_logger().warning(f"holding: {self._fault}")
            self._report()

    def _look(self) -> None:
        now = self._world.advance(time.monotonic())
        for camera, inbox in self._images.items():
            for message in inbox:
                self._inputs.take_image(camera, message, now)
        if self._pilot.source:
            self._pilot.source.look(now)

    def _report(self) -> None:
        status = PolicyStatus(header=self.header(), trial_id=self._trial_id, held_because=self._pilot.held_because)
        status.problem = self._problem()
        status.last_considered = self._token.last_considered if self._token else 0
        self._status.publish(status)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        figures = {topic: watch.describe(self._world.now) for topic, watch in self._inputs.watches.items()}
        figures["scheduling"] = self._scheduling
        if isinstance(self._brain, Planner) and self._brain.frame_to_chunk and not self.uses_sim_time:
            taken = sorted(self._brain.frame_to_chunk)  # numpy's first percentile would cost two ticks
            usual, worst = (1000 * taken[round(share * (len(taken) - 1))] for share in (0.5, 0.99))
            figures["frame to chunk, p50 and p99"] = f"{usual:.1f} {worst:.1f} ms"
        return self._fault or self._problem(), figures | {"chunk latency": f"{self._pilot.latency * 1000:.1f} ms"}
