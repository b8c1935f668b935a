"""Each driver on its emulator, with one way to stage a fault and to see what the device was told."""

import gc
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sava_ros.drivers.emulators.servos import Servos
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import Shift
from sava_ros.robot.timing import TICK
from sava_ros.safety.guard import Guard
from sava_ros.station.devices import make_device, start_pose
from sava_ros.station.settings import read_arguments

CONFIG = Path(__file__).parents[2] / "config"


def shipped_station(robot):
    return read_arguments({"station": str(CONFIG / f"{robot}_station.yaml")})


class Rig:
    def __init__(self, bias=0.0, start=None):
        self.settings = shipped_station(self.robot_name)
        self.part = load_robot(self.robot_name).part(self.groups)
        self.start = start_pose(self.settings, self.part) if start is None else np.array(start)
        self.bias = bias * self.part.revolute
        self.servos = Servos(self.start, Shift(self.bias, np.zeros(len(self.start))))
        self.device = make_device(self.settings, self.part, self.servos)
        self.guard = Guard(self.part, self.device, self.settings.workspace)

    def close(self):
        self.device.close()

    def run(self, seconds, target=None):
        """Tick the guard in real time, commanding `target` if there is one. A stall does not count as waiting."""
        for _ in range(round(seconds / TICK)):
            for group in self.groups if target is not None else []:
                self.guard.take_command(group, target[self.part.span_of(group)], "tester", 0, time.monotonic())
            self.guard.tick(time.monotonic())
            time.sleep(TICK)

    def enabled(self):
        self.device.connect()
        self.guard.enable()
        self.run(0.05)
        return self

    def following(self):
        self.enabled().guard.follow(0)
        return self


class PiperRig(Rig):
    robot_name, groups = "piper", ["left_arm"]

    @property
    def firmware(self):
        return self.device.firmware

    def frames(self, kind):
        return [data.hex() for _, heard, data in list(self.firmware.heard) if heard == kind]

    def close(self):
        super().close()
        self.firmware.close()

    def silence(self, silent=True):
        self.firmware.muted = set(range(0x800)) if silent else set()

    def raise_fault(self):
        self.firmware.status = 1
        self.firmware.cut_power()

    def orders(self):
        return sum(kind not in (0x472, 0x477, 0x4AF) for _, kind, _ in list(self.firmware.heard))

    def drops(self):
        return self.firmware.falls + self.firmware.grasps_dropped


class PiperXRig(PiperRig):
    robot_name = "piper_x"


class MarvinRig(Rig):
    robot_name, groups = "marvin_wuji", ["left_arm", "right_arm"]

    @property
    def controller(self):
        return self.device.controller

    def silence(self, silent=True):
        self.controller.answering = not silent

    def raise_fault(self):
        self.controller.emergency_stop()

    def orders(self):
        return len(self.controller.sent)

    def drops(self):
        return self.controller.shutdowns


class WujiRig(Rig):
    robot_name, groups = "marvin_wuji", ["left_hand"]

    @property
    def hand(self):
        return self.device.state

    def silence(self, silent=True):
        self.hand.plugged_in = not silent

    def raise_fault(self):
        self.hand.error_codes[1, 2] = 1 << 8

    def orders(self):
        return len(self.hand.sent)

    def drops(self):
        return self.hand.grasps_dropped


@contextmanager
def rigged(kind, **options):
    rig = kind(**options)
    gc.freeze()  # as a node does: a full collection takes longer than the watchdogs allow
    try:
        yield rig
    finally:
        gc.unfreeze()
        rig.close()


def fake_usb(sysfs, port, serial, product="1d50:606f", entry=None):
    """A USB device in a made-up /sys, with a class entry such as net/can0 that belongs to it."""
    folder = sysfs / "devices/usb1" / port
    folder.mkdir(parents=True)
    vendor, model = product.split(":")
    for name, text in {"idVendor": vendor, "idProduct": model, "serial": serial, "busnum": 1, "devnum": 999}.items():
        (folder / name).write_text(f"{text}\n")
    links = {f"bus/usb/devices/{port}": folder}
    if entry:
        (own := folder / f"{port}:1.0" / entry).mkdir(parents=True)
        (own / "type").write_text("280\n")
        links[f"class/{entry}"] = own
    for link, target in links.items():
        (sysfs / link).parent.mkdir(parents=True, exist_ok=True)
        (sysfs / link).symlink_to(target)
