"""The recorder: it owns each trial from start to verdict, and serves the operator's calls."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from std_srvs.srv import Trigger

from sava_ros.control.injection import TELEOPERATED, label_of
from sava_ros.errors import RefusedError, SavaError
from sava_ros.model.card_file import read_card
from sava_ros.msg import DriverOrder, PolicyStatus, StationStatus, TrialEvent
from sava_ros.nodes import qos
from sava_ros.nodes.driver_desk import DriverDesk
from sava_ros.nodes.errands import Errands
from sava_ros.nodes.inbox import Inbox
from sava_ros.nodes.playback import PLAYED, Playback
from sava_ros.nodes.station_node import HEARTBEAT_SECONDS, HEARTBEAT_TIMEOUT, StationNode
from sava_ros.nodes.taps import Taps
from sava_ros.robot.description import load_robot
from sava_ros.srv import ReportFailure, ReportSuccess, StartTrial
from sava_ros.station.ledger import Ledger, Phase, TrialRecord
from sava_ros.station.life_cycle import MAX_TIME_LIMIT, LifeCycle

RECEIVE_SECONDS = 0.02
STARTING = "starting a trial"
NO_MODEL = "this station was started with no model"


class RecorderNode(StationNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        robot = self._robot = load_robot(self.setting("robot", "piper", "The robot whose topics are recorded."))
        model = self._model = self.setting(
            "model", "", "The model file, for its time limit. Without one no trial starts."
        )
        self._time_limit = read_card(Path(model)).time_limit if model else None
        resets = self.setting("reset_scene", False, "Call reset_scene before each trial, as the simulator needs.")
        drivers = self.setting("drivers", "", "The names of the station's own drivers, with commas between.")
        self._ledger = Ledger(self.own_data_dir())
        self._life = LifeCycle(self._ledger)
        self._policy, self._policy_heard_at = PolicyStatus(), float("-inf")
        self._world, self._errands = self.world_clock(), Errands()
        self._started_at = self._ends_at = 0.0

        self._events = self.publisher(TrialEvent, "trial_event", qos.EVENTS)
        self._status = self.publisher(StationStatus, "status", qos.LATCHED)
        self._taps = Taps(self, robot, self.setting("images", "raw", "raw or compressed."), takes_bags=not drivers)
        self._playback = Playback(self)
        self._commanded_by = ""
        self._drivers = DriverDesk(self, drivers.split(",") if drivers else [], self._errands, self._life.check_idle)
        self._reset = self.create_client(Trigger, "reset_scene") if resets else None
        self._policy_statuses = Inbox(self, PolicyStatus, "policy_status", qos.NEWEST)
        # Its own group lets the other callbacks, `stop` above all, run while a start waits.
        self.create_service(StartTrial, "start_trial", self._on_start, callback_group=ReentrantCallbackGroup())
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
            if self._time_limit is None and not request.teleop:
                raise RefusedError(NO_MODEL)
            time_limit = request.time_limit or self._time_limit or MAX_TIME_LIMIT
            self._life.check_start(time_limit)
            label = label_of(list(request.injected_command), list(request.injected_reading), self._robot)
            if label and request.teleop:
                raise RefusedError("a shift is injected around the policy, so not with teleop")
            obstacle = partial(self._obstacle, needs_policy=not request.teleop)
            with self._errands.running(STARTING):
                await self._errands.wait_out(obstacle)
                if self._reset:
                    reset = self._reset.call_async(Trigger.Request())
                    await self._errands.wait_out(lambda: obstacle() if reset.done() else "the scene was not reset")
                response.trial_id = self._begin(time_limit, TELEOPERATED if request.teleop else label)
            response.accepted, response.message = True, f"trial {response.trial_id} started"
        except (SavaError, OSError) as error:
            response.message = str(error)
        return response

    def _begin(self, time_limit: float, reason: str) -> int:
        """`reason` is empty, a shift to inject, or who commands in the policy's place."""
        self._interrupt("aborted", "never reported")
        self._receive()  # what came before the trial stays out of its bag
        self._commanded_by = reason if reason in (TELEOPERATED, PLAYED) else ""
        trial = self._life.next_trial(time_limit)
        self._life.commit(trial)
        try:
            lateness = self._playback.lateness if reason == PLAYED else None
            self._taps.open(self._ledger.bag(trial.id), bool(self._commanded_by), lateness)
        except OSError as error:
            self._interrupt("aborted", f"cannot record: {error.strerror}")
            raise
        self._started_at, self._ends_at = time.monotonic(), self._world.now + time_limit
        trial = trial.model_copy(update={"reason": reason})
        self._taps.write_event(self._event(trial))
        if reason != PLAYED:  # neither the drivers nor the policy ever hear that one has started
            self._drivers.order(DriverOrder.FOLLOW, 0 if self._commanded_by else trial.id)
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
                        self._begin(MAX_TIME_LIMIT, PLAYED)
        self._taps.write_played(commands)
        for event in self._playback.events:
            if self._commanded_by == PLAYED and event.kind in ("succeeded", "failed", "aborted"):
                self._on_report(event.kind, ReportFailure.Request(note=PLAYED), ReportFailure.Response())
        if self._commanded_by == PLAYED and not self._playback.is_on:
            self._interrupt("held", "the bag has ended")

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._errands.cancel()
        self._drivers.order(DriverOrder.HOLD)
        self._interrupt("held", "stopped by the operator")
        response.success, response.message = True, "holding"
        return response

    def _receive(self) -> None:
        self._taps.receive(self._world.advance(time.monotonic()))
        self._drivers.receive()
        for status in self._policy_statuses:
            self._policy, self._policy_heard_at = status, time.monotonic()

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
            elif self._world.now > self._ends_at:
                self._interrupt("held", "the time limit passed")
            elif fault := self._fault(self._life.trial):
                self._interrupt("aborted", fault)
        self._publish_status()
        self._errands.beat()

    def _fault(self, trial: TrialRecord) -> str:
        """One fault brings on others, and the first cannot always be told, so all are named."""
        if self._commanded_by == PLAYED:
            return self._taps.problem
        if self._commanded_by:
            policy = self._stream_problem()
        elif self._policy.trial_id == trial.id:
            policy = self._policy_silence() or self._policy.held_because
        else:
            policy = "the policy is not driving this trial" * (time.monotonic() - self._started_at > HEARTBEAT_TIMEOUT)
        halted = self._drivers.halted()
        found = [self._drivers.problem() or (halted.halted_because if halted else ""), policy, self._taps.problem]
        return "; ".join(dict.fromkeys(filter(None, [*found, self._stream_problem()]))) if any(found) else ""

    def _policy_silence(self) -> str:
        return "the policy is silent" if time.monotonic() - self._policy_heard_at > HEARTBEAT_TIMEOUT else ""

    def _obstacle(self, needs_policy: bool = True) -> str:
        if self.count_publishers("status") > 1:
            return f"another station is running in {self.get_namespace()}"
        if self._playback.is_on:
            return "a bag is being played"
        if problem := self._drivers.problem() or (self._policy_obstacle() if needs_policy else ""):
            return problem
        if self._reset and not self._reset.service_is_ready():
            return "nothing serves reset_scene"
        return self._stream_problem() or ("" if self._life.phase == "started" else self._drivers.obstacle())

    def _policy_obstacle(self) -> str:
        if problem := (NO_MODEL if not self._model else "") or self._policy_silence() or self._policy.problem:
            return problem
        is_behind = self._policy.last_considered < self._life.last_failure
        return f"trial {self._life.last_failure} has not been encoded yet" if is_behind else ""

    def _stream_problem(self) -> str:
        return next(filter(None, (watch.problem(self._world.now) for watch in self._taps.watches.values())), "")

    def _event(self, trial: TrialRecord) -> TrialEvent:
        event = TrialEvent(header=self.header(), trial_id=trial.id, kind=trial.phase, reason=trial.reason)
        event.bag, event.time_limit = str(self._ledger.bag(trial.id)), trial.time_limit
        return event

    def _announce(self, trial: TrialRecord) -> None:
        self._events.publish(self._event(trial))
        self._publish_status()
        self.get_logger().info(f"trial {trial.id} {trial.phase}")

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
        story = (
            f"trial {trial.id} {trial.phase}" + (f": {trial.reason}" if trial.reason else "")
            if trial
            else "no trial yet"
        )
        if self._errands.current:
            story += f"; {self._errands.current}"
        elif status.state != StationStatus.RUNNING and self._drivers.is_following():
            story += "; open to an outside commander"
        elif halted := self._drivers.halted():
            story += f"; halted: {halted.halted_because}"
        status.message = f"{story}; not ready: {obstacle}" if obstacle else story
        status.model, status.drivers = self._model, self._drivers.names
        status.simulated = self.count_publishers("sim/scene") > 0
        self._status.publish(status)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        figures = {topic: watch.describe(self._world.now) for topic, watch in self._taps.watches.items()}
        aborted = self._life.trial.reason if self._life.trial and self._life.phase == "aborted" else ""
        return self._taps.problem or aborted or self._obstacle(), figures
