"""Whether recorded joints can be this robot's, in the right units."""

import numpy as np

from sava_ros.data.mapping import Mapping
from sava_ros.data.trial import ACTION_HZ, Trial
from sava_ros.errors import DataError
from sava_ros.robot.description import Robot

SHIFTS_OF_MARGIN = 3
SLOWEST_SHARE = 0.3


def require_plausible(trial: Trial, robot: Robot, mapping: Mapping) -> None:
    if not (np.isfinite(trial.states).all() and np.isfinite(trial.commands).all()):
        raise DataError("a position is not finite")
    for number, (joint, grasps) in enumerate(zip(robot.joints, robot.grasping, strict=True)):
        states, commands = trial.states[:, number], trial.commands[:, number]
        margin = SHIFTS_OF_MARGIN * joint.max_shift
        for what, values in (("reads", states), ("is commanded", commands)):
            if values.min() < joint.lower - margin or values.max() > joint.upper + margin:
                found = f"{joint.name} {what} {values.min():.3g} to {values.max():.3g}"
                allowed = f"{joint.lower:g} to {joint.upper:g} {joint.unit}"
                raise DataError(f"{found}, outside {allowed}; give its unit or scale in the mapping")
        if not grasps and (apart := np.median(abs(states - commands))) > margin:
            raise DataError(f"{joint.name} is usually {apart:.2f} from its command; actions must be joint positions")
        if (
            len(states) > 1
            and (leap := abs(np.diff(states)).max()) > margin + 3 * joint.max_speed / ACTION_HZ
            and not grasps
        ):
            raise DataError(f"{joint.name} leaps by {leap:.2f} in one step, faster than it can move")
    if mapping.angles == "deg" and np.degrees(abs(trial.states[:, robot.revolute]).max()) < 2 * np.pi:
        raise DataError("no angle is over 6.3, so they are not the degrees that the mapping says")


def standing_offset(trial: Trial, robot: Robot) -> np.ndarray:
    """Reading minus command while each joint is slowest, so that lag plays no part. 0 for what grasps."""
    speeds = abs(np.diff(trial.states, axis=0, append=trial.states[-1:]))
    offsets = np.where(speeds <= np.quantile(speeds, SLOWEST_SHARE, axis=0), trial.states - trial.commands, np.nan)
    return np.asarray(np.nanmedian(offsets, axis=0) * ~robot.grasping)
