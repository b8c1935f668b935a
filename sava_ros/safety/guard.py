"""Every command passes here on its way to a device. Time is passed in, never read."""

from typing import Literal

import numpy as np

from sava_ros.drivers.contract import Device, Feedback, require_passed
from sava_ros.errors import DeviceError, RefusedError
from sava_ros.robot.chain import load_chain
from sava_ros.robot.description import Robot
from sava_ros.robot.timing import STALE_SECONDS
from sava_ros.safety.clearance import Clearance
from sava_ros.safety.commander import Commander
from sava_ros.safety.follower import Follower
from sava_ros.safety.tracking import Tracking
from sava_ros.safety.workspace import Workspace

State = Literal["off", "held", "following", "homing"]
PATH_SAMPLES = 200


class Guard:
    """`robot` is the part that this device drives. Only `follow` and `go_to` ever begin a motion."""

    def __init__(self, robot: Robot, device: Device, workspace: Workspace | None) -> None:
        self._robot, self._device = robot, device
        self._spans = {group: robot.span_of(group) for group in robot.groups}
        self._clearances = [
            (span, Clearance(group, robot.joints[span], load_chain(robot.name), workspace))
            for group, span in self._spans.items()
            if workspace and group in workspace.bases
        ]
        self._follower = Follower(robot.joints, np.zeros(len(robot.joints)))
        self._target = self._follower.command
        self._commander: Commander | None = None
        self._pace: np.ndarray | None = None
        self._grasp_in_force = False
        self._ticked_at = float("inf")
        self.feedback = Feedback()
        self.state: State = "off"
        self._fault = ""
        self.halted_because = ""
        self.obstructed = False

    @property
    def problem(self) -> str:
        """Why nothing can move until an operator acts."""
        if self.state != "off":
            return ""
        cause = self.feedback.fault or self._fault or "not enabled"
        return cause if cause.endswith("enable") else f"{cause}; call enable"

    @property
    def moving(self) -> bool:
        return self._follower.moving

    @property
    def is_driven(self) -> bool:
        return self.state == "homing" or bool(self._commander and self._commander.has_spoken)

    @property
    def command(self) -> np.ndarray:
        return self._follower.command

    def enable(self) -> None:
        """Power the device where it stands, and hold."""
        if self.state != "off":
            return
        if self._device.read().positions is None:
            self._reopen()
        feedback = self.feedback = self._device.read()
        if feedback.positions is None:
            raise DeviceError(feedback.fault)
        for joint, position in zip(self._robot.joints, feedback.positions, strict=True):
            if not joint.lower - joint.max_shift <= position <= joint.upper + joint.max_shift:
                raise DeviceError(f"{joint.name} reads {position:.3g}, outside its range; move it back by hand")
        # A grasp squeezes only while it is commanded tighter than it reads.
        kept = self._robot.grasping & (self._grasp_in_force and feedback.powered)
        pose = np.where(kept, self.command, feedback.positions)
        self._device.enable(pose)
        self.take_up(pose)

    def take_up(self, command: np.ndarray) -> None:
        """Hold a device that is powered, and at rest on this command."""
        joints = self._device.tighten(self._robot.joints)
        self._follower, self._tracking = Follower(joints, command), Tracking(joints, self._robot.grasping, command)
        for span, clearance in self._clearances:
            clearance.start_at(command[span])
        self.state, self._fault, self._commander, self._grasp_in_force = "held", "", None, True

    def disable(self) -> None:
        self._switch_off()
        self._device.disable()

    def reset(self) -> None:
        self._switch_off()
        self._device.reset()

    def follow(self, trial_id: int) -> None:
        self._require_rest()
        self.state, self._commander, self._target = "following", Commander(trial_id), self.command.copy()

    def go_to(self, pose: np.ndarray) -> None:
        """Slowly, in a straight line of joint angles, and only if all of it is clear."""
        self._require_rest()
        target = np.clip(pose, self._follower.lower, self._follower.upper)
        if objection := self._objection(np.linspace(self.command, target, PATH_SAMPLES)):
            raise RefusedError(objection)
        self._follower.rest_at(self.command)
        travel = abs(target - self.command)
        self._pace = travel / max((travel / self._follower.gentle).max(), 1)
        self.state, self._commander, self._target = "homing", None, target

    def hold(self, trouble: str = "") -> None:
        """Brake, and stay there. What was commanding is never obeyed again."""
        if self.state in ("following", "homing"):
            self.state, self._commander, self.halted_because = "held", None, trouble

    def stand_by(self) -> None:
        """Hold, and forget why the last motion ended."""
        self.hold()
        self.halted_because, self.obstructed = "", False

    def take_command(self, group: str, positions: np.ndarray, sender: str, sequence: int, now: float) -> None:
        if not (self._commander and np.isfinite(positions).all()):
            return
        is_first = not self._commander.has_moved(group)
        if self._commander.admits(group, sender, sequence, now):
            self._target[self._spans[group]] = positions
            if is_first:
                self._follower.start_gently(self._spans[group])

    def tick(self, now: float) -> None:
        """One command period."""
        if now - self._ticked_at > STALE_SECONDS:
            # The arm has stopped at its last target, and must not take up its old speed.
            self._follower.rest_at(self.command)
            if self.is_driven:
                self.hold("the driver was stalled, so its commands are stale")
        self._ticked_at = now
        self._check(self._device.read())
        if self._commander and (problem := self._commander.problem(now)):
            self.hold(problem)
        # After a fault the device keeps its last target. More commands could wake what has cut out.
        if self.state == "off" and not self.moving:
            return
        try:
            self._device.send(self._follower.take(self._next_stride()))
        except DeviceError as error:
            self._trip(str(error))
            self._follower.rest_at(self.command)
        if self.state == "homing" and not self.moving:
            self.hold()

    def _reopen(self) -> None:
        try:
            require_passed(self._device.reopen())
        except DeviceError:
            self._device.close()  # or its feedback would let the next call skip the checks
            raise

    def _check(self, feedback: Feedback) -> None:
        self.feedback = feedback
        if feedback.positions is not None and not feedback.powered:
            self._grasp_in_force = False
        if self.state == "off":
            return
        if feedback.fault or feedback.positions is None:
            self._trip(feedback.fault)
        elif not feedback.powered:
            self._trip("the motors lost power")
        elif fault := self._tracking.fault(self.command, feedback.positions):
            self.obstructed = self.is_driven
            self._trip(fault)

    def _next_stride(self) -> np.ndarray:
        """A step is taken only if the arm can still stop clear after it."""
        if self.is_driven:
            stride = self._follower.stride_towards(self._target, self._pace if self.state == "homing" else None)
            objection = self._objection(self._follower.braking_path(stride)) if stride.any() else ""
            if not objection:
                return stride
            self.hold(objection)
            self.obstructed = True
        return self._follower.braking_stride()

    def _objection(self, path: np.ndarray) -> str:
        return next(filter(None, (clearance.objection(path[:, span]) for span, clearance in self._clearances)), "")

    def _require_rest(self) -> None:
        if self.problem:
            raise RefusedError(self.problem)
        if self.moving:
            raise RefusedError("it is still moving; call stop first")

    def _switch_off(self) -> None:
        if self.moving:
            raise RefusedError("it is still moving; call stop first")
        self.state, self._fault, self._commander, self._grasp_in_force = "off", "", None, False

    def _trip(self, fault: str) -> None:
        self.hold(fault)
        self.state, self._fault = "off", fault
