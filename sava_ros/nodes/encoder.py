"""The context encoder: failed trials in, the latched token out. It is outside the control loop."""

import time

import cv2
import numpy as np
import torch
from std_srvs.srv import Trigger

from sava_ros.context.evidence import warm_up
from sava_ros.context.store import ContextStore
from sava_ros.data.bags.reader import standard_types
from sava_ros.model.model_file import load_model
from sava_ros.msg import ContextToken, StationStatus
from sava_ros.nodes import qos
from sava_ros.nodes.station_node import StationNode
from sava_ros.station.ledger import Ledger


class EncoderNode(StationNode):
    def __init__(self) -> None:
        super().__init__("encoder")
        torch.set_num_threads(1)
        cv2.setNumThreads(1)
        self._model = load_model(self.required_path("model", "The model file."))
        data_dir = self.own_data_dir()
        self._ledger = Ledger(data_dir)
        self._store = ContextStore(data_dir, self._model, self._ledger.bag)
        self._seconds = 0.0
        # Neither is left for the first report to pay for.
        standard_types()
        warm_up(self._model)

        self._tokens = self.publisher(ContextToken, "context_token", qos.LATCHED)
        self._catch_up()
        self._publish()
        self.create_subscription(StationStatus, "status", self._on_status, qos.LATCHED)
        self.create_service(Trigger, "reset_context", self._on_reset)
        self.publish_diagnostics(self._diagnose)

    def _on_status(self, status: StationStatus) -> None:
        """The heartbeat repeats the newest failure, so unlike an event it cannot be missed."""
        if status.last_failure > self._store.stored.last_considered:
            self._catch_up()
            self._publish()

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._catch_up()  # or a report from before the reset would count after it
        forgotten = len(self._store.stored.trials)
        self._store.reset()
        self._publish()
        response.success, response.message = True, f"the context is empty; it had {forgotten} trials"
        return response

    def _catch_up(self) -> None:
        for record in self._ledger.records(after=self._store.stored.last_considered):
            if record.phase == "failed":
                began = time.monotonic()
                self._store.consider(record.id)
                self._seconds = time.monotonic() - began
                self.get_logger().info(self._store.stored.refusal or f"trial {record.id} is in the context")

    def _publish(self) -> None:
        stored, context = self._store.stored, self._store.context()
        message = ContextToken(
            header=self.header(),
            model_id=stored.model_id,
            revision=stored.revision,
            token=context.token.tolist(),
            trial_ids=[trial.id for trial in stored.trials],
            last_considered=stored.last_considered,
            refusal=stored.refusal,
        )
        if context.estimate:
            message.joint_names = self._model.card.robot.joint_names
            message.bias, message.offset = np.reshape(context.estimate.causes, (2, -1)).tolist()
            message.bias_std, message.offset_std = np.reshape(context.estimate.spread, (2, -1)).tolist()
        self._tokens.publish(message)

    def _diagnose(self) -> tuple[str, dict[str, str]]:
        stored = self._store.stored
        return stored.refusal, {"trials": str(len(stored.trials)), "last encoding": f"{self._seconds * 1000:.0f} ms"}
