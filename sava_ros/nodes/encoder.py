"""The context encoder: reported trials in, the latched token out. It is outside the control loop."""

import time
from typing import Any

import cv2
import numpy as np
import torch
from std_srvs.srv import Trigger

from sava_ros.context.evidence import warm_up
from sava_ros.context.memory import Memory
from sava_ros.context.store import ContextStore
from sava_ros.data.bags.reader import standard_types
from sava_ros.errors import RefusedError
from sava_ros.model.card_file import require_context
from sava_ros.model.model_file import load_model
from sava_ros.msg import ContextToken, StationStatus, TrialEvidence
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.station_node import StationNode
from sava_ros.srv import DescribeContext, EditContext
from sava_ros.station.ledger import Ledger
from sava_ros.station.offline import catch_up
from sava_ros.station.quota import prune_bags

MOST_HISTORY = 1000
RETRY_SECONDS = 2.0


class EncoderNode(StationNode):
    def __init__(self) -> None:
        super().__init__("encoder")
        torch.set_num_threads(1)
        cv2.setNumThreads(1)
        self._model = load_model(self.required_path("model", "The model file."))
        require_context(self._model.card)
        self._quota = self.argument("quota") * 1e9
        data_dir = self.own_data_dir()
        self._ledger = Ledger(data_dir)
        self._store = ContextStore(data_dir, self._model, self._ledger.bag)
        self._seconds, self._retry_at, self._disk_problem = 0.0, 0.0, ""
        self._heard = 0, 0
        # Neither is left for the first report to pay for.
        standard_types()
        warm_up(self._model)

        self._tokens = self.publisher(ContextToken, "context_token", qos.LATCHED)
        catch_up(self._store, self._ledger)
        self._publish()
        self.create_subscription(StationStatus, "status", self._on_status, qos.LATCHED)
        self.create_service(Trigger, "reset_context", self._on_reset)
        self.create_service(EditContext, "edit_context", self._on_edit)
        self.create_service(DescribeContext, "describe_context", self._on_describe)
        self.publish_diagnostics(self._diagnose)

    def finish(self) -> None:
        self._store.stop_anticipating()

    def _on_status(self, status: StationStatus) -> None:
        """The heartbeat repeats the newest verdict, so unlike an event it cannot be missed."""
        heard, began, store = (status.trial_id, status.last_verdict), time.monotonic(), self._store
        if heard == self._heard or began < self._retry_at:
            return
        try:
            if status.last_verdict > store.stored.last_considered:
                catch_up(store, self._ledger)
                self._seconds = time.monotonic() - began
                self._publish()
                self.get_logger().info(store.stored.refusal or f"trial {status.last_verdict} was encoded")
            record = self._ledger.record(status.trial_id)
            if record and record.is_open and record.commander in ("policy", "injection", "probe"):
                store.anticipate(record.id)
            self._heard, self._disk_problem = heard, ""
            if self._quota:
                needed = {change.trial for change in store.memory.changes}
                self._disk_problem = prune_bags(self._ledger, self._quota, needed, store.stored.last_considered)
        except OSError as error:
            self._disk_problem, self._retry_at = f"cannot keep the context: {error}", began + RETRY_SECONDS
            self.get_logger().error(self._disk_problem, throttle_duration_sec=30)

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        edited = self._on_edit(EditContext.Request(action=EditContext.Request.RESET), EditContext.Response())
        response.success, response.message = edited.accepted, edited.message
        return response

    def _on_edit(self, request: EditContext.Request, response: EditContext.Response) -> EditContext.Response:
        try:
            catch_up(self._store, self._ledger)  # or a report from before a reset would count after it
            memory, response.message = self._edited(request)
            self._store.replace(memory)
            response.accepted = True
        except RefusedError as error:
            response.message = str(error)
        except OSError as error:
            response.message = f"cannot keep the context: {error}"
        self._publish()
        return response

    def _edited(self, request: Any) -> tuple[Memory, str]:
        memory, model = self._store.memory, self._model
        match request.action:
            case request.DROP:
                return memory.dropped(model, request.trial_id), f"trial {request.trial_id} is out of the context"
            case request.UNDO:
                return memory.undone(), f"undid {memory.changes[-1]}"
            case request.RESET if request.group:
                return memory.reset(model, request.group), f"{request.group} counts as calibrated again"
            case request.RESET:
                return memory.reset(model), f"the context is empty; it had {len(memory.trials(model))} trials"
            case request.FREEZE | request.UNFREEZE:
                frozen = request.action == request.FREEZE
                return memory.model_copy(update={"frozen": frozen}), f"the context is {'' if frozen else 'not '}frozen"
        raise RefusedError(f"no action {request.action!r}; there are: drop, undo, reset, freeze, unfreeze")

    def _on_describe(self, request: DescribeContext.Request, response: Any) -> Any:
        memory, count = self._store.memory, min(request.history, MOST_HISTORY)
        shares = memory.shares(self._model)
        entries = self._store.history.entries(MOST_HISTORY)
        described = {trial: TrialEvidence(trial_id=trial) for trial in shares}
        for age, entry in enumerate(reversed(entries)):
            if age < count or entry.trial in shares:
                bias, offset = np.reshape(entry.causes, (2, -1)).tolist()
                facts = entry.model_dump(include={"time", "outcome", "refusal"})
                described[entry.trial] = TrialEvidence(trial_id=entry.trial, bias=bias, offset=offset, **facts)
        for trial, evidence in described.items():
            record, bag = self._ledger.record(trial), self._ledger.bag(trial)
            evidence.note, evidence.bag = record.reason if record else "", str(bag) * bag.is_dir()
        for trial, share in shares.items():
            described[trial].in_context, described[trial].share = True, share
        response.frozen, response.robot = memory.frozen, self._model.card.robot.model_dump_json()
        response.trials = [described[trial] for trial in sorted(described)]
        return response

    def _publish(self) -> None:
        stored, context = self._store.stored, self._store.memory.context(self._model)
        message = ContextToken(
            header=self.header(),
            model_id=stored.model_id,
            revision=stored.revision,
            token=context.token.tolist(),
            trial_ids=list(stored.memory.trials(self._model)),
            last_considered=stored.last_considered,
            refusal=stored.refusal,
        )
        if context.estimate:
            message.joint_names = self._model.card.robot.joint_names
            message.bias, message.offset = np.reshape(context.estimate.causes, (2, -1)).tolist()
            message.bias_std, message.offset_std = np.reshape(context.estimate.spread, (2, -1)).tolist()
        self._tokens.publish(message)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        figures = {"trials": len(self._store.memory.trials(self._model)), "frozen": self._store.memory.frozen}
        timing = {"last encoding": f"{self._seconds * 1000:.0f} ms"}
        return self._disk_problem or self._store.stored.refusal, {k: str(v) for k, v in figures.items()} | timing
