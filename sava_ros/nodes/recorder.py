"""The recorder: it owns each trial from start to verdict, and serves the operator's calls."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_srvs.srv import Trigger

from sava_ros.errors import RefusedError, SavaError
from sava_ros.model.card_file import read_card
from sava_ros.msg import PolicyStatus, StationStatus, TrialEvent
from sava_ros.nodes import qos
from sava_ros.nodes.station_node import HEARTBEAT_SECONDS, HEARTBEAT_TIMEOUT, StationNode
from sava_ros.nodes.taps import Taps
from sava_ros.srv import ReportFailure, ReportSuccess, StartTrial
from sava_ros.station.ledger import Ledger, Phase, TrialRecord
from sava_ros.station.life_cycle import LifeCycle
from sava_ros.station.stall_watch import StallWatch

START_PATIENCE_SECONDS = 2.0


class RecorderNode(StationNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        card = read_card(self.required_path("model", "The model file, for its robot and time limit."))
        self._time_limit = card.time_limit
        resets = self.setting("reset_scene", False, "Call reset_scene before each trial, as the simulator needs.")
        self._ledger = Ledger(self.own_data_dir())
        self._life = LifeCycle(self._ledger)
        self._policy, self._policy_heard_at = PolicyStatus(), float("-inf")
        self._started_at = 0.0
        self._starting = self._start_cancelled = False
        self._next_beat = Future()
        self._stalls = StallWatch(START_PATIENCE_SECONDS, time.monotonic())

        self._events = self.create_publisher(TrialEvent, "trial_event", qos.EVENTS)
        self._status = self.create_publisher(StationStatus, "status", qos.LATCHED)
        self._taps = Taps(self, card.robot)
        self._reset = self.create_client(Trigger, "reset_scene") if resets else None
        self.create_subscription(PolicyStatus, "policy_status", self._on_policy, qos.NEWEST)
        # Its own group lets the other callbacks, `stop` above all, run while a start waits.
        self.create_service(StartTrial, "start_trial", self._on_start, callback_group=ReentrantCallbackGroup())
        self.create_service(ReportFailure, "report_failure", partial(self._on_report, "failed"))
        self.create_service(ReportSuccess, "report_success", partial(self._on_report, "succeeded"))
        self.create_service(Trigger, "stop", self._on_stop)
        self.create_timer(HEARTBEAT_SECONDS, self._beat)
        self.publish_diagnostics(self._diagnose)

    def finish(self) -> None:
        self._interrupt("aborted", "the station was shut down")

    async def _on_start(self, request: StartTrial.Request, response: StartTrial.Response) -> StartTrial.Response:
        if self._starting:
            response.message = "a trial is already starting"
            return response
        try:
            time_limit = request.time_limit or self._time_limit
            self._life.check_start(time_limit)
            if self._stalls.was_recent(time.monotonic()):
                raise RefusedError("the recorder was stalled, so this request may be old; wait 5 s and call again")
            self._starting, self._start_cancelled = True, False
            await self._wait_out(self._obstacle)
            if self._reset:
                reset = self._reset.call_async(Trigger.Request())
                await self._wait_out(lambda: self._obstacle() if reset.done() else "the scene was not reset")
            response.trial_id = self._begin(time_limit)
            response.accepted, response.message = True, f"trial {response.trial_id} started"
        except (SavaError, OSError) as error:
            response.message = str(error)
        self._starting = False
        return response

    async def _wait_out(self, obstacle: Callable[[], str]) -> None:
        """Refuse unless the obstacle soon clears: a start is never left to move the arms later."""
        deadline = time.monotonic() + START_PATIENCE_SECONDS
        while reason := obstacle():
            await self._next_beat
            if self._start_cancelled:
                raise RefusedError("stopped before the trial began")
            if time.monotonic() > deadline:
                raise RefusedError(f"not ready: {reason}")

    def _begin(self, time_limit: float) -> int:
        self._interrupt("aborted", "never reported")
        trial = self._life.next_trial(time_limit)
        self._life.commit(trial)
        try:
            self._taps.open(self._ledger.bag(trial.id))
        except OSError as error:
            self._interrupt("aborted", f"cannot record: {error.strerror}")
            raise
        self._started_at = time.monotonic()
        self._taps.write_event(self._event(trial))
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

    def _on_stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._start_cancelled = True
        self._interrupt("held", "stopped by the operator")
        response.success, response.message = True, "holding"
        return response

    def _on_policy(self, status: PolicyStatus) -> None:
        self._policy, self._policy_heard_at = status, time.monotonic()

    def _interrupt(self, phase: Phase, reason: str) -> None:
        """Hold or abort an open trial. The policy hears of it before the disk does."""
        if not (self._life.trial and self._life.trial.is_open) or self._life.phase == phase:
            return
        trial = self._life.moved_to(phase, reason)
        self._events.publish(self._event(trial))
        self.get_logger().info(f"trial {trial.id} {phase}: {reason}")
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
        self._stalls.note(time.monotonic())
        if self._life.trial and self._life.phase == "started":
            age = time.monotonic() - self._started_at
            if age > self._life.trial.time_limit:
                self._interrupt("held", "the time limit passed")
            elif fault := self._fault(self._life.trial, age):
                self._interrupt("aborted", fault)
        self._publish_status()
        waiting, self._next_beat = self._next_beat, Future()
        waiting.set_result(None)

    def _fault(self, trial: TrialRecord, age: float) -> str:
        if self._policy.trial_id == trial.id:
            # A frozen driver can block the policy too, so a silent policy may not be the first cause.
            if silence := self._policy_silence():
                return "; ".join(filter(None, (silence, self._stream_problem())))
            return self._policy.held_because or self._taps.problem
        return "the policy is not driving this trial" if age > HEARTBEAT_TIMEOUT else ""

    def _policy_silence(self) -> str:
        return "the policy is silent" if time.monotonic() - self._policy_heard_at > HEARTBEAT_TIMEOUT else ""

    def _obstacle(self) -> str:
        if self.count_publishers("status") > 1:
            return f"another station is running in {self.get_namespace()}"
        if problem := self._policy_silence() or self._policy.problem:
            return problem
        if self._policy.last_considered < self._life.last_failure:
            return f"trial {self._life.last_failure} has not been encoded yet"
        if self._reset and not self._reset.service_is_ready():
            return "nothing serves reset_scene"
        return self._stream_problem()

    def _stream_problem(self) -> str:
        now = time.monotonic()
        return next(filter(None, (watch.problem(now) for watch in self._taps.watches.values())), "")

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
            self._life.phase or "", StationStatus.STARTING if self._starting else StationStatus.IDLE
        )
        status.ready = not (obstacle or self._starting or status.state == StationStatus.RUNNING)
        story = (
            f"trial {trial.id} {trial.phase}" + (f": {trial.reason}" if trial.reason else "")
            if trial
            else "no trial yet"
        )
        status.message = f"{story}; not ready: {obstacle}" if obstacle else story
        status.simulated = self.count_publishers("sim/scene") > 0
        self._status.publish(status)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        now = time.monotonic()
        figures = {topic: watch.describe(now) for topic, watch in self._taps.watches.items()}
        aborted = self._life.trial.reason if self._life.trial and self._life.phase == "aborted" else ""
        return self._taps.problem or aborted or self._obstacle(), figures
