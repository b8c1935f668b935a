"""From a station's settings to its arms and hands, real or emulated."""

import numpy as np

from sava_ros.drivers.contract import Device
from sava_ros.drivers.emulators.marvin import EmulatedMarvin, MarvinController
from sava_ros.drivers.emulators.piper import EmulatedPiper, PiperFirmware
from sava_ros.drivers.emulators.servos import Motors, Servos
from sava_ros.drivers.emulators.wuji import EmulatedWuji, HandState
from sava_ros.drivers.marvin import Marvin
from sava_ros.drivers.piper.arm import Piper
from sava_ros.drivers.wuji import Wuji
from sava_ros.robot.description import Robot
from sava_ros.robot.shift import Shift, episode_shifts
from sava_ros.station.settings import StationSettings


def start_pose(settings: StationSettings, part: Robot) -> np.ndarray:
    return np.concatenate([settings.start_pose[group] for group in part.groups])


def emulated_servos(settings: StationSettings, robot: Robot, part: Robot) -> Servos:
    shift = episode_shifts(settings.shift, robot, settings.seed, 1)[0]
    ours = [robot.joint_names.index(name) for name in part.joint_names]
    return Servos(start_pose(settings, part), Shift(shift.command[ours], shift.reading[ours]))


def make_device(settings: StationSettings, part: Robot, motors: Motors | None) -> Device:
    """Unconnected. With `motors` it is emulated, and moves those."""
    group = next(iter(part.groups))
    if piper := settings.pipers.get(group):
        return EmulatedPiper(piper, PiperFirmware(motors, part.joints)) if motors else Piper(piper)
    if hand := settings.hands.get(group):
        side = group.partition("_")[0]
        return EmulatedWuji(hand, side, HandState(motors, part.joints, side)) if motors else Wuji(hand, side)
    assert settings.marvin
    return EmulatedMarvin(settings.marvin, MarvinController(motors)) if motors else Marvin(settings.marvin)
