"""The demonstrator of the tasks in which one part goes into another."""

from dataclasses import dataclass

import mujoco
import numpy as np

from sava_ros.sim.tasks.expert import CLOSE, SIDES, UP, Expert, Wobble, ease, progress, yaw_of
from sava_ros.sim.tasks.hands import Hand

LIFT, CARRY, INSERT, RELEASE, LEAVE = (1.8, 2.7), (2.1, 3.2), (2.9, 4.5), (4.4, 4.8), (4.7, 5.4)
LAST_LOOK = 3.4  # after that a part may be slipping against the other
MOST_SLIP = 0.025
EARLY_WOBBLE = Wobble(
    times=(0.0, 0.4, 0.9, 1.4, 1.8, 2.2, 2.7, 3.1, 3.4),
    own_metres=(0.0, 0.014, 0.01, 0.002, 0.001, 0.004, 0.005, 0.002, 0.0003),
    shared_metres=(0.0, 0.0, 0.0, 0.0, 0.0, 0.003, 0.004, 0.004, 0.004),
    own_radians=(0.0, 0.05, 0.04, 0.01, 0.005, 0.015, 0.02, 0.01, 0.003),
)
# A policy can learn to aim by sight only where the demonstrations are still off target.
LATE_WOBBLE = EARLY_WOBBLE._replace(
    times=(*EARLY_WOBBLE.times[:-2], 3.3, 3.55), own_metres=(*EARLY_WOBBLE.own_metres[:-2], 0.0035, 0.0003)
)


@dataclass(frozen=True)
class Fit:
    """How two parts go together. Each has a `SIDE_hold` site, and either a `plug` or a `socket`."""

    left: str  # the site of the left hand's part
    meeting: tuple[float, float, float] | None  # where that site is brought; None leaves it on the table
    standoff: tuple[float, float, float]  # of the right hand's site from it, before the insertion
    overshoot: float  # a share of `standoff`
    lets_go: bool
    is_round: bool  # the right hand's part, whose yaw then does not matter
    wobble: Wobble = EARLY_WOBBLE

    def site(self, side: str) -> str:
        return self.left if side == "left" else {"plug": "socket", "socket": "plug"}[self.left]


class AssemblyExpert(Expert):
    """Steers the parts, wherever the hands took hold of them."""

    seconds = 5.5

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, hand: Hand, home: np.ndarray, fit: Fit) -> None:
        super().__init__(model, data, hand, home)
        self._fit, self.wobble = fit, fit.wobble
        if fit.meeting is None:  # the right hand already follows the left hand's part
            self.wobble = self.wobble._replace(shared_metres=(0.0,) * len(self.wobble.times))
        self._picks = {side: data.site(f"{side}_hold").xpos.copy() for side in SIDES}
        self._yaws = {side: yaw_of(data, model.site(f"{side}_hold").bodyid[0]) for side in SIDES}
        self._yaws["right"] *= not fit.is_round
        self._reaches = {side: data.site(fit.site(side)).xpos - self._picks[side] for side in SIDES}
        self._slips = {side: np.zeros(3) for side in SIDES}

    def goal(self, side: str, now: float) -> tuple[np.ndarray, float]:
        fit, pick, carried = self._fit, self._picks[side], ease(now, CARRY)
        if side == "left" and fit.meeting is None:
            return pick, self._yaws[side]
        site = self._data.site
        if CLOSE[1] < now < LAST_LOOK:
            slip = site(fit.site(side)).xpos - site(f"{side}_grasp").xpos - self._reaches[side]
            self._slips[side] += 0.3 * (slip.clip(-MOST_SLIP, MOST_SLIP) - self._slips[side])
        goal = np.array(fit.meeting or site(fit.left).xpos) - self._reaches[side] - self._slips[side]
        if side == "right":
            goal += np.array(fit.standoff) * (1 - (1 + fit.overshoot) * ease(now, INSERT))
            goal += fit.lets_go * ease(now, LEAVE) * 0.06 * UP
        return pick + (goal - pick) * np.array([carried, carried, ease(now, LIFT)]), self._yaws[side] * (1 - carried)

    def released(self, side: str, now: float) -> float:
        return progress(now, RELEASE) * (side == "right" and self._fit.lets_go)
