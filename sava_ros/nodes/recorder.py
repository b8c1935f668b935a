"""The recorder: it owns each trial from start to verdict, and serves the operator's calls."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import cv2
from rclpy.callback_groups import ReentrantCallbackGroup
from std_srvs.srv import Trigger

from sava_ros.control.injection import TELEOPERATED, label_of
from sava_ros.control.probe import PROBE, PROBE_SECONDS
from sava_ros.errors import RefusedError, SavaError
from sava_ros.model.card_file import read_card
from sava_ros.msg import DriverOrder, StationStatus, TrialEvent
from sava_ros.nodes.recording.driver_desk import DriverDesk
from sava_ros.nodes.recording.errands import Errands
from sava_ros.nodes.recording.playback import PLAYED, Playback
from sava_ros.nodes.recording.readiness import Readiness
from sava_ros.nodes.recording.taps import Taps
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.station_node import HEARTBEAT_SECONDS, StationNode
from sava_ros.robot.description import load_robot
from sava_ros.srv import ReportFailure, ReportSuccess, StartTrial
from sava_ros.station.ledger import Commander, Ledger, Phase, TrialRecord
from sava_ros.station.life_cycle import MAX_TIME_LIMIT, LifeCycle

RECEIVE_SECONDS = 0.02
PROBE_SPARE_SECONDS = 0.2
STARTING = "starting a trial"
NO_MODEL = "this station was started with no model"


class RecorderNode(StationNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        cv2.setNumThreads(1)
        robot = self._robot = load_robot(self.argument("robot"))
        model = self._model = self.setting(
            "model", "", "The model file, for its time limit. Without one no trial starts."
        )
        self._time_limit = read_card(Path(model)).time_limit if model else None
        resets = self.setting("reset_scene", False, "Call reset_scene before each trial, as the simulator needs.")
        drivers = self.setting("drivers", "", "The names of the station's own drivers, with commas between.")
        self._ledger = Ledger(self.own_data_dir())
        self._life = LifeCycle(self._ledger)
        self._world, self._errands = self.world_clock(), Errands()
        self._started_at = self._ends_at = 0.0

        self._events = self.publisher(TrialEvent, "trial_event", qos.EVENTS)
        self._status = self.publisher(StationStatus, "status", qos.LATCHED)
        images = self.argument("images")
        keeps_raw = self.argument("record") == "raw"
        self._taps = Taps(self, robot, images, takes_bags=not drivers, keeps_raw=keeps_raw)
        self._playback = Playback(self)
        self._drivers = DriverDesk(self, drivers.split(",") if drivers else [], self._errands, self._life.check_idle)
        self._reset = self.create_client(Trigger, "reset_scene") if resets else None
        self._readiness = Readiness(self, self._taps, self._drivers)
        # Its own group lets the other callbacks, `stop` above all, run while a start waits.
        self.create_service(StartTrial, "start_trial", self._on_start, callback_group=ReentrantCallbackGroup())
        self.create_service(Trigger, "probe", self._on_probe, callback_group=ReentrantCallbackGroup())
        self.create_service(ReportFailure, "report_failure", partial(self._on_report, "failed"))
        self.create_service(ReportSuccess, "report_success", partial(self._on_report, "succeeded"))
        self.create_service(ReportSuccess, "close_trial", partial(self._on_report, "aborted"))
        self.create_service(Trigger, "stop", self._on_stop)
        self.every(RECEIVE_SECONDS, self._receive)
        self.every(RECEIVE_SECONDS, self._follow_playback)
        self.every(HEARTBEAT_SECONDS, self._beat)
        self.publish_diagnostics(self._diagnose)

    def finish(self) -> None:
        self._drivers.order(DriverOrder.HOLD)
        self._interrupt("aborted", "the station was shut down")

    async def _on_start(self, request: StartTrial.Request, response: StartTrial.Response) -> StartTrial.Response:
        try:
            label = label_of(list(request.injected_command), list(request.injected_reading), self._robot)
            if label and request.teleop:
                raise RefusedError("a shift is injected around the policy, so not with teleop")
            commander: Commander = "teleoperator" if request.teleop else "injection" if label else "policy"
            time_limit = request.time_limit or self._time_limit or MAX_TIME_LIMIT
            response.trial_id = await self._start(time_limit, commander, TELEOPERATED if request.teleop else label)
            response.accepted, response.message = True, f"trial {response.trial_id} started"
        except (SavaError, OSError) as error:
            response.message = str(error)
        return response

    async def _on_probe(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        """Answers once the probe is over."""
        try:
            trial_id = await self._start(PROBE_SECONDS + PROBE_SPARE_SECONDS, "probe", PROBE)
            with self._errands.running("probing"):
                await self._errands.wait_out(lambda: "it goes on" * (self._life.phase == "started"), MAX_TIME_LIMIT)
            response.success, response.message = self._life.last_failure == trial_id, self._story()
        except (SavaError, OSError) as error:
            response.message = str(error)
        return response

    async def _start(self, time_limit: float, commander: Commander, reason: str) -> int:
        if not self._model and commander != "teleoperator":
            raise RefusedError(NO_MODEL)
        self._life.check_start(time_limit)
        obstacle = partial(self._obstacle, needs_policy=commander != "teleoperator")
        with self._errands.running(STARTING):
            await self._errands.wait_out(obstacle)
            if self._reset:
                reset = self._reset.call_async(Trigger.Request())
                await self._errands.wait_out(lambda: obstacle() if reset.done() else "the scene was not reset")
            return self._begin(time_limit, commander, reason)

    def _begin(self, time_limit: float, commander: Commander, reason: str) -> int:
        self._interrupt("aborted", "never reported")
        self._receive()  # what came before the trial stays out of its bag
        trial, without_policy = self._life.next_trial(time_limit, commander), commander in ("teleoperator", "bag")
        self._life.commit(trial)
        try:
            lateness = self._playback.lateness if commander == "bag" else None
            self._taps.open(self._ledger.bag(trial.id), without_policy, lateness)
        except OSError as error:
            self._interrupt("aborted", f"cannot record: {error.strerror}")
            raise
        self._started_at, self._ends_at = time.monotonic(), self._world.now + time_limit
        trial = trial.model_copy(update={"reason": reason})
        self._taps.write_event(self._event(trial))
        if commander != "bag":  # neither the drivers nor the policy ever hear that one has started
            self._drivers.order(DriverOrder.FOLLOW, 0 if without_policy else trial.id)
            self._announce(trial)
        return trial.id

    def _on_report(self, verdict: Phase, request: Any, response: Any) -> Any:
        try:
            self._life.check_report(request.trial_id, request.note)
            self._interrupt("held", f"reported as {verdict}")
            trial = self._life.moved_to(verdict, request.note)
            self._taps.write_event(self._event(trial))
            self._taps.close()
            self._life.commit(trial)
        except RefusedError as error:
            response.message = str(error)
        except (SavaError, OSError) as error:
            self._interrupt("aborted", str(error))
            response.message = f"the report could not be kept: {error}"
        else:
            self._announce(trial)
            response.accepted, response.message = True, f"trial {trial.id} {verdict}"
            response.trial_id, response.bag = trial.id, str(self._ledger.bag(trial.id))
        return response

    def _follow_playback(self) -> None:
        """With no drivers of our own, a played bag is recorded as a trial of its own, with its verdict."""
        for received_at, _, command in (commands := self._taps.played_commands()):
            if self._playback.begins_with(command, received_at):
                if self._life.phase == "started":  # the policy could be misled by the bag's readings
                    self._interrupt("aborted", "a bag is being played")
                if not self._drivers.names:
                    with suppress(SavaError, OSError):  # the status says why
                        self._life.check_start(MAX_TIME_LIMIT)
                        self._begin(MAX_TIME_LIMIT, "bag", PLAYED)
        self._taps.write_played(commands)
        is_played = self._life.trial and self._life.trial.commander == "bag"
        for event in self._playback.events:
            if is_played and event.kind in ("succeeded", "failed", "probed", "aborted"):
                self._on_report(event.kind, ReportFailure.Request(note=PLAYED), ReportFailure.Response())
        if is_played and not self._playback.is_on:
            self._interrupt("held", "the bag has ended")

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._errands.cancel()
        self._drivers.order(DriverOrder.HOLD)
        self._interrupt("held", "stopped by the operator")
        response.success, response.message = True, "holding"
        return response

    def _receive(self) -> None:
        self._readiness.receive(self._world.advance(time.monotonic()))

    def _interrupt(self, phase: Phase, reason: str) -> None:
        """Hold or abort an open trial. The drivers and the policy hear of it before the disk does."""
        if not (self._life.trial and self._life.trial.is_open) or self._life.phase == phase:
            return
        if self._life.phase == "started":
            self._drivers.order(DriverOrder.HOLD)
        trial = self._life.moved_to(phase, reason)
        self._events.publish(self._event(trial))
        self.get_logger().info(f"trial {trial.id} {phase}: {reason}")
        self._receive()
        self._taps.listening = False
        self._taps.write_event(self._event(trial))
        try:
            try:
                self._life.commit(trial)
            finally:
                if phase == "aborted":
                    self._taps.close()
        except (SavaError, OSError) as error:
            self.get_logger().error(str(error))

    def _beat(self) -> None:
        self._receive()
        if self._life.trial and self._life.phase == "started":
            halted = self._drivers.halted()
            if halted and halted.obstructed:  # a shift may be the cause, so the trial can be reported
                self._interrupt("held", halted.halted_because)
            elif self._world.now > self._ends_at and self._life.trial.commander == "probe":
                self._on_report("probed", ReportFailure.Request(), ReportFailure.Response())
            elif self._world.now > self._ends_at:
                self._interrupt("held", "the time limit passed")
            elif fault := self._readiness.fault(self._life.trial, time.monotonic() - self._started_at):
                self._interrupt("aborted", fault)
        self._publish_status()
        self._errands.beat()

    def _obstacle(self, needs_policy: bool = True) -> str:
        if self.count_publishers("status") > 1:
            return f"another station is running in {self.get_namespace()}"
        if self._playback.is_on:
            return "a bag is being played"
        policy = self._readiness.policy_problem(self._life.last_failure) if self._model else NO_MODEL
        if problem := self._drivers.problem() or policy * needs_policy:
            return problem
        if self._reset and not self._reset.service_is_ready():
            return "nothing serves reset_scene"
        return self._readiness.stream_problem() or ("" if self._life.phase == "started" else self._drivers.obstacle())

    def _event(self, trial: TrialRecord) -> TrialEvent:
        event = TrialEvent(header=self.header(), trial_id=trial.id, kind=trial.phase, reason=trial.reason)
        event.bag, event.time_limit = str(self._ledger.bag(trial.id)), trial.time_limit
        return event

    def _announce(self, trial: TrialRecord) -> None:
        self._events.publish(self._event(trial))
        self._publish_status()
        self.get_logger().info(f"trial {trial.id} {trial.phase}")

    def _story(self) -> str:
        trial = self._life.trial
        return f"trial {trial.id} {trial.phase}{': ' * bool(trial.reason)}{trial.reason}" if trial else "no trial yet"

    def _publish_status(self) -> None:
        trial, obstacle = self._life.trial, self._obstacle()
        states = {"started": StationStatus.RUNNING, "held": StationStatus.HELD}
        status = StationStatus(
            header=self.header(), trial_id=trial.id if trial else 0, last_failure=self._life.last_failure
        )
        status.state = states.get(
            self._life.phase or "", StationStatus.STARTING if self._errands.current == STARTING else StationStatus.IDLE
        )
        status.ready = not (obstacle or self._errands.current or status.state == StationStatus.RUNNING)
        story = self._story()
        if self._errands.current:
            story += f"; {self._errands.current}"
        elif status.state != StationStatus.RUNNING and self._drivers.is_following():
            story += "; open to an outside commander"
        elif halted := self._drivers.halted():
            story += f"; halted: {halted.halted_because}"
        status.message = f"{story}; not ready: {obstacle}" if obstacle else story
        status.model, status.drivers, status.last_verdict = self._model, self._drivers.names, self._life.last_verdict
        status.simulated = self.count_publishers("sim/scene") > 0
        self._status.publish(status)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        figures = {topic: watch.describe(self._world.now) for topic, watch in self._taps.watches.items()}
        aborted = self._life.trial.reason if self._life.trial and self._life.phase == "aborted" else ""
        return self._taps.problem or aborted or self._obstacle(), figures
