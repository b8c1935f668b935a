"""The real piper_sdk against emulated firmware: its traps, and faults that its users have reported."""

import itertools
import sys
import threading
import time

import can
import numpy as np
import pytest
from can.interfaces.virtual import VirtualBus
from rigs import PiperRig, fake_usb, rigged

from sava_ros.drivers import usb
from sava_ros.drivers.piper import arm as driver
from sava_ros.drivers.piper.arm import Piper
from sava_ros.drivers.piper.link import PiperLink
from sava_ros.drivers.settings import PiperSettings
from sava_ros.errors import DeviceError


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setattr(driver, "FEEDBACK_SECONDS", 0.3)
    monkeypatch.setattr(driver, "SETTLING_SECONDS", 0.05)
    monkeypatch.setattr(driver, "ENABLE_SECONDS", 0.5)
    with rigged(PiperRig) as rig:
        yield rig


def check(rig, name):
    return next(check for check in rig.device.connect() if check.name == name)


def test_golden_frames_and_total_gripper_width(rig):
    """piper_ros#14: a width is both fingers together."""
    rig.enabled().device.send(np.array([*np.radians([10, 20, -30, 0, 0, 0]), 0.05], np.float32))
    time.sleep(0.03)
    assert set(rig.frames(0x471)) == {"0702000000000000"}
    last = [rig.frames(kind)[-1] for kind in (0x151, 0x155, 0x159)]
    assert last == ["0101320000000000", "0000271000004e20", "0000c35003e80100"]
    assert rig.frames(0x150) == []  # either stop frame would drop the arm


def test_angles_past_a_limit_and_negative_widths_are_never_sent(rig):
    rig.enabled().device.send(np.array([9, -9, 0, 0, 0, 0, -0.01]))
    time.sleep(0.03)
    assert (rig.frames(0x155)[-1], rig.frames(0x159)[-1][:8]) == (f"{150_000:08x}{0:08x}", f"{0:08x}")
    assert rig.firmware.status == 0


def test_a_link_with_no_arm_gives_no_reading(rig):
    """piper_sdk#101: the SDK connects, and reads zeros."""
    rig.silence()
    with pytest.raises(DeviceError, match=r"no feedback .*0x2a1, 0x2a5"):
        rig.device.connect()
    assert (rig.device.read().positions, rig.orders()) == (None, 0)


@pytest.mark.parametrize("frame", [0x2A1, 0x2A6, 0x2A8, 0x263])
def test_losing_one_kind_of_frame_is_lost_feedback(rig, frame):
    """piper_sdk#33. The other frames, and the echo of our own commands, keep the SDK's own signs fresh."""
    rig.enabled().firmware.muted = {frame}
    rig.run(0.35)
    assert f"(missing {frame:#x})" in rig.guard.problem


def test_a_reading_never_mixes_two_cycles_and_never_changes_afterwards(rig):
    rig.device.connect()
    first = rig.device.read().positions
    rig.firmware.muted = {0x2A6}
    time.sleep(0.015)
    rig.device.read()
    rig.servos.positions = rig.start + 0.01
    time.sleep(0.02)
    np.testing.assert_allclose(rig.device.read().positions[:6], rig.start[:6], atol=1e-4)
    rig.firmware.muted = set()
    time.sleep(0.03)
    np.testing.assert_allclose(rig.device.read().positions, rig.start + 0.01, atol=1e-4)
    np.testing.assert_allclose(first, rig.start, atol=1e-4)


def test_a_target_past_a_limit_shows_only_in_the_status(rig):
    """piper_sdk#94."""
    rig.enabled().firmware.status = 4
    rig.run(0.05)
    assert "status 4, a target past a joint limit" in rig.guard.problem


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"errors": 1 << 2}, "joint 3 lost its link"),
        ({"errors": 1 << 9}, "joint 2 is past its limit"),
        ({"motor_flags": [0x40] * 5 + [0x50]}, "motor 6: collision"),
        ({"gripper_flags": 0x44}, "gripper: overcurrent"),
        ({"status": 99}, "status 99"),
    ],
)
def test_a_fault_flag_holds_without_a_reset(rig, change, cause):
    """piper_sdk#20: a reset would drop the arm."""
    vars(rig.enabled().firmware).update(change)
    rig.run(0.1)
    assert cause in rig.guard.problem
    assert (rig.frames(0x150), rig.drops()) == ([], 0)


def test_power_that_comes_back_after_an_e_stop_moves_nothing(rig):
    rig.following().run(0.05, rig.start)
    rig.firmware.cut_power()
    rig.run(0.1, rig.start)
    rig.servos.positions = sunk = rig.start + np.array([0, 0.3, 0.3, 0, 0, 0, 0])
    sent = rig.orders()
    rig.run(0.1, rig.start)
    assert "lost power" in rig.guard.problem
    assert rig.orders() == sent
    rig.guard.enable()
    rig.run(0.2, rig.start)
    np.testing.assert_allclose(rig.servos.sense(), sunk, atol=1e-4)


def test_a_latched_stop_takes_one_reset_and_repeated_enables(rig):
    """piper_sdk#66."""
    rig.enabled().raise_fault()
    rig.run(0.05)
    assert "emergency stop is latched" in rig.guard.problem
    enables = rig.frames(0x471).count("0702000000000000")
    rig.guard.reset()
    rig.guard.enable()
    assert rig.frames(0x150) == ["0200000000000000"]
    assert rig.frames(0x471).count("0702000000000000") >= enables + 2


@pytest.mark.parametrize(
    ("change", "mode"), [({"move_mode": 4}, "MIT"), ({"move_mode": 6}, "MIT"), ({"control_mode": 2}, "teach")]
)
def test_an_arm_left_in_another_mode_is_not_touched(rig, change, mode):
    """piper_sdk#108. Mode 6 is newer firmware's, which the SDK cannot parse."""
    vars(rig.firmware).update(change)
    rig.device.connect()
    with pytest.raises(DeviceError, match=f"in {mode} mode"):
        rig.guard.enable()
    assert rig.orders() == 0


def test_enabling_gives_up_and_names_the_motors(rig):
    """piper_control#33."""
    rig.firmware.dead_motors = {2, 5}
    rig.device.connect()
    with pytest.raises(DeviceError, match="motor 2, motor 5 did not enable"):
        rig.guard.enable()


def test_enabling_sends_the_present_pose_slowly_before_the_power(rig):
    rig.enabled()
    kinds = [kind for _, kind, _ in list(rig.firmware.heard)]
    assert kinds.index(0x157) < kinds.index(0x471)
    assert [frame[:6] for frame in rig.frames(0x151)[:: len(rig.frames(0x151)) - 1]] == ["01010a", "010132"]


def test_an_arm_resting_just_outside_its_range_is_accepted(rig):
    rig.servos.positions[1] = -0.028
    rig.enabled().run(0.1)
    assert (rig.guard.state, rig.firmware.status) == ("held", 0)


@pytest.mark.parametrize(
    ("version", "ok", "words"),
    [
        ("S-V1.8-10", True, "S-V1.8-10"),
        ("S-V1.8-6", True, "only a look"),
        ("S-V1.5-8", False, "update"),
        ("", False, "no"),
    ],
)
def test_firmware(rig, version, ok, words):
    """The SDK cuts S-V1.8-10 short. piper_sdk#119 is about S-V1.8-6."""
    rig.firmware.version = version
    found = check(rig, "firmware")
    assert (found.ok, words in found.message) == (ok, True)


@pytest.mark.parametrize(("version", "scale"), [("S-V1.8-2", 4), ("S-V1.8-10", 1)])
def test_older_firmware_reports_a_quarter_of_the_torque(rig, version, scale):
    rig.firmware.version, rig.firmware.milliamps = version, 1000
    rig.device.connect()
    np.testing.assert_allclose(rig.device.read().efforts[:6], [1.18125 * scale] * 3 + [0.95844] * 3)


def test_an_unset_stroke_is_diagnosed(rig):
    """piper_sdk#26."""
    rig.firmware.stroke_mm = 0
    found = check(rig, "gripper")
    assert not found.ok
    assert "GripperTeachingPendantParamConfig" in found.message


def test_each_joints_own_stored_limits_the_stroke_and_the_speed_setting_bind(rig):
    """The SDK's table of limits repeats the last reply. piper_ros#52 asks for the speed setting."""
    rig.firmware.limits[0], rig.firmware.limits[5], rig.firmware.stroke_mm = [-100, 200], [-1700, 1700], 70
    rig.device.connect()
    joints = rig.device.tighten(rig.part.joints)
    np.testing.assert_allclose([joints[0].lower, joints[0].upper], np.radians([-10, 20]))
    assert (joints[2].lower, joints[5].upper, joints[6].upper, joints[0].max_speed) == (-2.967, 2.094, 0.07, 1.5)


def test_a_former_leader_arm_is_named_and_corrupt_limits_are_refused(rig):
    """pyAgxArm#55."""
    rig.firmware.limits[3] = [3000, -12000]
    assert "joint 4's stored range is 300 to -1200" in check(rig, "limits").message
    rig.device.close()
    rig.firmware.id_offset = 0x10
    time.sleep(0.02)
    with pytest.raises(DeviceError, match="leader arm's ids"):
        rig.device.connect()


def test_an_arm_that_comes_back_with_corrupt_limits_is_refused_every_time(rig):
    rig.enabled().device.close()
    rig.run(0.02)
    rig.firmware.limits[1], sent = [0, 0], rig.orders()
    for _ in range(2):
        with pytest.raises(DeviceError, match="joint 2's stored range"):
            rig.guard.enable()
        rig.run(0.05)
    assert rig.orders() == sent


def test_a_failed_send_is_a_fault_and_nothing_is_sent_in_bursts(rig, monkeypatch):
    """python-can#2004: a transmit queue holds 10 frames, and the SDK only logs a failure."""
    send, queue, is_full = VirtualBus.send, [], threading.Event()

    def send_through_a_queue(bus, frame, timeout=None):
        if threading.current_thread() is threading.main_thread():
            queue[:] = [moment for moment in queue if moment > time.monotonic() - 0.003] + [time.monotonic()]
            if len(queue) > 10 or is_full.is_set():
                raise can.CanOperationError("No buffer space available")
        send(bus, frame, timeout)

    monkeypatch.setattr(VirtualBus, "send", send_through_a_queue)
    assert rig.enabled().guard.state == "held"
    is_full.set()
    rig.run(0.02)
    assert "send failed" in rig.guard.problem


def test_sends_from_two_threads_never_mix(rig):
    rig.enabled()
    time.sleep(0.02)
    rig.firmware.heard.clear()
    threads = [threading.Thread(target=lambda: [rig.device.send(rig.start) for _ in range(150)]) for _ in range(2)]
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for step in (threading.Thread.start, threading.Thread.join):
            list(map(step, threads))
    finally:
        sys.setswitchinterval(usual)
    time.sleep(0.1)
    assert [len(rig.frames(kind)) for kind in (0x151, 0x155, 0x156, 0x157, 0x159)] == [300] * 5


def test_reconnecting_leaves_no_thread_and_no_old_reading(rig):
    threads = threading.active_count()
    rig.device.connect()
    rig.device.close()
    assert threading.active_count() <= threads
    rig.silence()
    time.sleep(0.02)
    with pytest.raises(DeviceError, match="no feedback"):
        rig.device.connect()


def test_one_link_takes_one_driver(rig):
    rig.device.connect()
    with pytest.raises(DeviceError, match="another driver is using"):
        PiperLink(rig.firmware.channel, "virtual", check_link=False)


@pytest.mark.parametrize("names", list(itertools.permutations(["can0", "can1"])))
def test_an_adapter_is_found_by_serial_or_port_whatever_the_kernel_calls_it(tmp_path, monkeypatch, names):
    monkeypatch.setattr(usb, "SYSFS", tmp_path)
    fake_usb(tmp_path, "1-2", "LEFT", entry=f"net/{names[0]}")
    fake_usb(tmp_path, "1-3.1", "RIGHT", entry=f"net/{names[1]}")
    assert (usb.find_can_interface("LEFT"), usb.find_can_interface("1-3.1")) == names
    with pytest.raises(DeviceError, match=f"{names[0]} has serial LEFT on port 1-2"):
        usb.find_can_interface("can0")
    fake_usb(tmp_path, "1-4", "LEFT", entry="net/can2")
    with pytest.raises(DeviceError, match="fits several"):
        usb.find_can_interface("LEFT")


def test_the_socketcan_path(rig, tmp_path, monkeypatch):
    """The unemulated class, with python-can's constructor swapped for the virtual bus."""
    opened, make_bus = [], can.interface.Bus

    def virtual(channel, bustype, bitrate, **_):
        opened.append((channel, bustype, bitrate))
        return make_bus(channel=rig.firmware.channel, interface="virtual")

    monkeypatch.setattr(can.interface, "Bus", virtual)
    monkeypatch.setattr(usb, "SYSFS", tmp_path)
    fake_usb(tmp_path, "1-2", "LEFT", entry="net/savatest0")
    with pytest.raises(DeviceError, match=r"savatest0 does not exist; run: sudo ip link .* bitrate 1000000"):
        Piper(PiperSettings(adapter="LEFT")).connect()
    arm = Piper(PiperSettings(adapter="LEFT", check_link=False))
    assert all(check.ok for check in arm.connect())
    arm.close()
    assert set(opened) == {("savatest0", "socketcan", 1_000_000)}
