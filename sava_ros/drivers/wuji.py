"""One Wuji Hand. Opening a hand makes it go limp, so only an operator's `enable` opens it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socket import socket
from threading import Event, Lock, Thread
from typing import Any

import numpy as np

from sava_ros.claims import claim_device
from sava_ros.drivers.contract import Check, Device, Feedback, makers_library, narrowed, require_finite, wait_out
from sava_ros.drivers.settings import WujiSettings
from sava_ros.drivers.usb import usb_devices
from sava_ros.errors import DeviceError
from sava_ros.robot.description import Joint
from sava_ros.robot.timing import STALE_SECONDS

USB_PRODUCT = "0483:2000"
UDEV_RULE = 'SUBSYSTEM=="usb", ATTR{idVendor}=="0483", MODE="0666"'
SHAPE = (5, 4)
PROBE_SECONDS = 0.04
DISAGREEMENT, DISAGREEMENTS_ALLOWED = 0.15, 2
# Higher bits are warnings.
ERROR_BITS = {
    0: "ADC failure",
    **dict.fromkeys((1, 2), "driver fault"),
    **dict.fromkeys((3, 4), "encoder fault"),
    **dict.fromkeys((5, 6), "bus voltage"),
    7: "slip",
    8: "overcurrent",
    13: "overheating",
    14: "bad board data",
}


def load_library() -> Any:
    """The package's own Hand class is this module's, plus a call to Wuji's server."""
    library = makers_library("wujihandpy._core", "wujihandpy==1.8.0")
    library.logging.set_log_to_console(False)
    return library


class Wuji(Device):
    def __init__(self, settings: WujiSettings, side: str) -> None:
        self._settings, self._side = settings, side
        self._hand: Any = None
        self._controller: Any = None
        self._claim: socket | None = None
        self._lock, self._closing = Lock(), Event()
        self._prober: Thread | None = None
        self._answered_at, self._disagreements = float("-inf"), 0
        self._powered, self._errors = False, ""

    def find(self) -> tuple[Any, str]:
        """The library, and where the hand is plugged in."""
        hands = {device.serial: device for device in usb_devices(USB_PRODUCT)}
        if (hand := hands.get(self._settings.serial)) is None:
            seen = f"there are {', '.join(hands)}" if hands else "none is plugged in"
            raise DeviceError(f"no hand has serial {self._settings.serial!r} ({seen}); plug it in, or set `serial`")
        if not os.access(hand.node, os.R_OK | os.W_OK):
            raise DeviceError(f"no access to {hand.node}; add the udev rule {UDEV_RULE} and replug the hand")
        return load_library(), f"USB port {hand.port}"

    def connect(self) -> list[Check]:
        _, place = self.find()
        return [Check("link", True, f"{place}; not opened, as that would release a grasp")]

    def reopen(self) -> list[Check]:
        self.close()
        library, place = self.find()
        self._claim = claim_device(f"hand {self._settings.serial}")
        with self._asking():
            hand = library.Hand(serial_number=self._settings.serial)
            hand.disable_thread_safe_check()
            if (side := ("right", "left")[int(hand.read_handedness())]) != self._side:
                raise DeviceError(
                    f"serial {self._settings.serial} is a {side} hand; swap the serials in the station file"
                )
            self._lower, self._upper = hand.read_joint_lower_limit().ravel(), hand.read_joint_upper_limit().ravel()
            version = int(hand.get_full_system_firmware_version())
            low_pass = library.filter.LowPass(cutoff_freq=self._settings.filter_hz)
            self._hand, self._controller = hand, hand.realtime_controller(enable_upstream=True, filter=low_pass)
        self._closing.clear()
        self._prober = Thread(target=self._probe, daemon=True)
        self._prober.start()
        self.await_feedback(1.0)
        firmware = Check("firmware", True, ".".join(map(str, version.to_bytes(4, "little")[:3])))
        return [Check("link", True, place), firmware, Check("feedback", True, "streamed and polled positions arrive")]

    def read(self) -> Feedback:
        if self._controller is None:
            return Feedback(fault="not opened, as that lets the fingers go limp")
        # These never fail: they are zeros at first, and frozen once the hand is gone.
        positions = self._controller.get_joint_actual_position().ravel()
        if time.monotonic() - self._answered_at > STALE_SECONDS or not positions.any():
            return Feedback(fault="no feedback from the hand; check its cable and power, then call enable")
        if self._disagreements > DISAGREEMENTS_ALLOWED or not np.isfinite(positions).all():
            return Feedback(fault="its streamed positions are wrong; power-cycle the hand, then call enable")
        return Feedback(positions, is_new=True, powered=self._powered, fault=self._errors)

    def tighten(self, joints: list[Joint]) -> list[Joint]:
        return [narrowed(*limits, np.inf) for limits in zip(joints, self._lower, self._upper, strict=True)]

    def enable(self, pose: np.ndarray) -> None:
        if fault := self.read().fault:
            raise DeviceError(fault)
        require_finite(pose)
        with self._asking():
            self._controller.set_joint_target_position(pose.reshape(SHAPE))
            self._hand.write_joint_enabled(True)
            self._controller.set_joint_target_position(pose.reshape(SHAPE))
            self._powered, self._answered_at = True, time.monotonic()

    def send(self, positions: np.ndarray) -> None:
        require_finite(positions)
        # A probe has the hand for a tick or two, which its low-pass filter bridges.
        if not self._lock.locked():
            with self._asking():
                self._controller.set_joint_target_position(positions.reshape(SHAPE))

    def disable(self) -> None:
        if self.read().positions is None:
            self.reopen()
        with self._asking():
            self._hand.write_joint_enabled(False)
        self._powered = False

    def reset(self) -> None:
        self.disable()
        with self._asking():
            self._hand.write_joint_reset_error(1)  # once: the vendor forbids repeating it
        wait_out(lambda: self.read().fault, 1.0)

    def close(self) -> None:
        self._closing.set()
        if self._prober:
            self._prober.join()
        if self._controller:
            with suppress(OSError, RuntimeError):  # the hand may be gone
                self._controller.close()
        if self._claim:
            self._claim.close()
        # A hand has no close: its last reference frees the USB interface.
        self._hand = self._controller = self._prober = None
        self._answered_at, self._disagreements, self._powered = float("-inf"), 0, False

    @contextmanager
    def _asking(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (OSError, RuntimeError) as error:
                raise DeviceError(f"{error}; check the hand's cable and power, then call enable") from error

    def _probe(self) -> None:
        """Blocking reads, which do fail when the hand is gone."""
        while not self._closing.is_set():
            for probe in (self._read_errors, self._cross_check):
                with suppress(DeviceError), self._asking():
                    probe()
                    self._answered_at = time.monotonic()
                self._closing.wait(PROBE_SECONDS)

    def _read_errors(self) -> None:
        codes = self._hand.read_joint_error_code(timeout=STALE_SECONDS)
        found = [
            f"finger {finger + 1} joint {joint + 1}: {name}"
            for finger, joint in np.argwhere(codes)
            for bit, name in ERROR_BITS.items()
            if int(codes[finger, joint]) >> bit & 1
        ]
        self._errors = f"{', '.join(found)}; call reset_drivers, then enable" if found else ""

    def _cross_check(self) -> None:
        before = self._controller.get_joint_actual_position()
        asked = self._hand.read_joint_actual_position(timeout=STALE_SECONDS)
        after = self._controller.get_joint_actual_position()
        outside = np.maximum(np.minimum(before, after) - asked, asked - np.maximum(before, after))
        self._disagreements = self._disagreements + 1 if outside.max() > DISAGREEMENT else 0
