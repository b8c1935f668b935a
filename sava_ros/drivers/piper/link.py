"""piper_sdk on one CAN link, without its threads.

Its receive thread keeps dead values for ever and changes them under a reader, so frames are fed to it from here.
"""

import logging
import struct
import time
from collections import Counter
from collections.abc import Callable
from threading import Lock
from typing import Any

import can

from sava_ros.claims import claim_device
from sava_ros.drivers.contract import makers_library
from sava_ros.errors import DeviceError

STATUS, GRIPPER, LIMITS, GRIPPER_SETTINGS, FIRMWARE = 0x2A1, 0x2A8, 0x473, 0x47E, 0x4AF
JOINTS, SPEEDS, MOTORS = (0x2A5, 0x2A6, 0x2A7), tuple(range(0x251, 0x257)), tuple(range(0x261, 0x267))
LEADER_JOINTS = (0x2B5, 0x2C5)
DECODED = {GRIPPER, LIMITS, GRIPPER_SETTINGS, *MOTORS}


class _Complaints(logging.Handler):
    """The SDK reports a failed send only to its logger."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.last = ""
        # All sends share one message object, as well as this handler.
        self.sending = Lock()

    def emit(self, record: logging.LogRecord) -> None:
        self.last = record.getMessage()


_complaints = _Complaints()


class PiperLink:
    def __init__(self, channel: str, interface: str, check_link: bool) -> None:
        library = makers_library("piper_sdk", "piper_sdk==0.6.2")
        logging.getLogger("PIPER").addHandler(_complaints)
        self.channel, self._claim = channel, claim_device(channel)
        self.sdk = library.C_PiperInterface_V2(channel, False, False, logger_level=library.LogLevel.SILENT)
        mend = f"run: sudo ip link set {channel} down && sudo ip link set {channel} up type can bitrate 1000000"
        try:
            self.sdk.CreateCanBus(channel, interface, judge_flag=check_link)
        except ConnectionError as error:
            raise DeviceError(f"{str(error.__context__).rstrip('.')}; {mend}") from error
        # Its usual 13 opening queries overflow a transmit queue of 10.
        self.sdk.ConnectPort(piper_init=False, start_thread=False)
        self._bus = self.sdk.GetCanBus().recv_bus
        if self._bus is None:
            raise DeviceError(f"cannot open {channel}; {mend}")
        self.heard_at: dict[int, float] = {}
        self.counts: Counter[int] = Counter()
        self.cycle_at = float("-inf")
        # Both are kept raw: the SDK rejects newer firmware's modes, and cuts its version short.
        self.status, self.firmware = bytes(8), b""
        # Each motor's, in mrad/s and mA. Through the SDK they took a third of a driver's time.
        self.speeds_and_currents = dict.fromkeys(SPEEDS, (0, 0))
        self._cycle: dict[int, can.Message] = {}

    def receive(self) -> bool:
        """Take in what has arrived. Returns whether that completed a set of joint frames."""
        now, newest, complete = time.monotonic(), {}, False
        while frame := self._next_frame():
            kind = frame.arbitration_id
            self.heard_at[kind] = now
            self.counts[kind] += 1
            if kind in DECODED:
                newest[kind] = frame
            elif kind in SPEEDS:
                self.speeds_and_currents[kind] = struct.unpack_from(">hh", frame.data)
            elif kind == STATUS:
                self.status = bytes(frame.data)
            elif kind == FIRMWARE:
                self.firmware += frame.data
            elif kind in JOINTS:
                self._cycle[kind] = frame
                if kind == JOINTS[-1]:
                    if len(self._cycle) == len(JOINTS):
                        newest.update(self._cycle)
                        self.cycle_at, complete = now, True
                    self._cycle = {}
        for frame in newest.values():
            self.sdk.ParseCANFrame(frame)
        return complete

    def listen(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not until():
            time.sleep(0.005)
            self.receive()

    def send(self, call: str, *arguments: int) -> Any:
        with _complaints.sending:
            _complaints.last = ""
            result = getattr(self.sdk, call)(*arguments)
            if _complaints.last:
                mend = f"check the cable and the arm's power, then run: sudo ip link set {self.channel} txqueuelen 100"
                raise DeviceError(f"{_complaints.last}; {mend}")
            return result

    def close(self) -> None:
        self._bus, self.heard_at = None, {}
        self.sdk.DisconnectPort()
        self._claim.close()

    def _next_frame(self) -> can.Message | None:
        try:
            while self._bus and (frame := self._bus.recv(0)) is not None:
                if len(frame.data) == 8 and not frame.is_error_frame:
                    return frame
        except (can.CanError, OSError):
            pass  # an unplugged adapter shows as lost feedback
        return None
