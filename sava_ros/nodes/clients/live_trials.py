"""Trials on a running station, with a person at the keyboard: demonstrations, and rollouts under known shifts."""

import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sava_ros.control.injection import as_the_policy_met_it
from sava_ros.data.bags.reader import read_trial
from sava_ros.data.trial import Trial
from sava_ros.errors import ConfigError, RefusedError
from sava_ros.msg import StationStatus
from sava_ros.nodes.clients.operator import Operator
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift
from sava_ros.station.life_cycle import MAX_TIME_LIMIT

READY_SECONDS = 30.0


class LiveTrials(Operator):
    """`unattended` asks nothing, and so is only for a simulated station."""

    def __init__(self, namespace: str, unattended: bool) -> None:
        super().__init__(namespace)
        self._unattended = unattended

    def check_station(self) -> None:
        self.expect("status", lambda: self.status and (self.token or not self.status.model), READY_SECONDS)
        if self._unattended and not self.status.simulated:
            raise ConfigError("--yes is only for a simulated station; someone must clear a real one before it moves")

    def model_path(self) -> Path:
        if not self.status.model:
            raise RefusedError("this needs a station with a model; train one from the demonstrations first")
        return Path(self.status.model)

    def rollout(self, title: str, shift: Shift, robot: Robot, image_size: int, time_limit: float) -> Trial:
        """The trial as the policy met it."""
        self._prepare(title)
        injected = {"injected_command": shift.command.tolist(), "injected_reading": shift.reading.tolist()}
        with self._trial(time_limit=time_limit, **injected):
            self._watch("Running. Enter ends the trial early.")
        bag = Path(self.insist("close_trial", note="a rollout under an injected shift").bag)
        return as_the_policy_met_it(read_trial(bag, robot, image_size), shift)

    def demonstration(self, title: str, time_limit: float) -> Path | None:
        """Its bag, unless the demonstrator rejects it."""
        self._prepare(title)
        with self._trial(time_limit=time_limit or MAX_TIME_LIMIT, teleop=True):
            self._watch("Recording. Do the task, then press Enter.")
        if self._ask("Keep it? [Y/n]").lower().startswith("n"):
            self.insist("close_trial", note="a rejected demonstration")
            return None
        return Path(self.insist("report_success", note="a demonstration").bag)

    def _ask(self, question: str) -> str:
        if self._unattended:
            return ""
        # An Enter that was meant for the last step must not start a motion.
        while sys.stdin.isatty() and _typed() and sys.stdin.readline():
            pass
        print(question, end=" ", file=sys.stderr, flush=True)
        if not (answer := sys.stdin.readline()):
            raise KeyboardInterrupt
        return answer.strip()

    def _prepare(self, title: str) -> None:
        if set(self.status.drivers) - {"simulator"}:
            self._ask(f"{title}: empty the grippers and stand clear. Enter moves the arms to the start pose.")
            self.insist("go_home")
        self._ask(f"{title}: reset the scene and stand clear. Enter starts the trial.")

    @contextmanager
    def _trial(self, **fields: object) -> Iterator[None]:
        try:
            trial_id = self.insist("start_trial", **fields).trial_id
            self.expect("start", lambda: self.status.trial_id == trial_id)
            yield
        finally:
            with suppress(RefusedError):
                self.call("stop")

    def _watch(self, advice: str) -> None:
        if not self._unattended:
            print(advice, file=sys.stderr)
        while self.status.state == StationStatus.RUNNING:
            if not self._unattended and sys.stdin.isatty() and _typed():
                sys.stdin.readline()
                return
            heard = self.status
            self.expect("status", lambda heard=heard: self.status is not heard)  # type: ignore[misc]


def _typed() -> bool:
    return bool(select.select([sys.stdin], [], [], 0)[0])
