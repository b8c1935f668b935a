"""pymarvin's real Python class over a fake native layer. Nothing here opens a socket."""

import itertools
from ipaddress import IPv4Address

import numpy as np
import pymarvin
import pytest
from pydantic import ValidationError
from rigs import MarvinRig, rigged

from sava_ros.drivers import marvin
from sava_ros.drivers.emulators import marvin as emulator
from sava_ros.drivers.settings import MarvinSettings
from sava_ros.errors import DeviceError


@pytest.fixture
def rig(monkeypatch):
    monkeypatch.setattr(marvin, "FEEDBACK_SECONDS", 0.2)
    monkeypatch.setattr(marvin, "MODE_SECONDS", 0.3)
    with rigged(MarvinRig) as rig:
        yield rig


def test_the_fake_has_only_calls_that_the_native_layer_has():
    faked = {name for name in vars(emulator.MarvinController) if name.startswith("On")}
    assert faked
    assert faked <= set(dir(pymarvin.Marvin_Robot().robot))


def test_both_arms_travel_in_one_batch_in_degrees_with_the_left_as_a(rig):
    rig.enabled()
    batches = rig.orders()
    rig.device.send(np.radians(np.arange(14.0)))
    np.testing.assert_allclose(rig.controller.targets, np.arange(14).reshape(2, 7))
    assert (rig.orders(), rig.controller.speed_percents, rig.controller.batches_lost) == (batches + 1, [30, 30], 0)
    assert rig.device.tighten(rig.part.joints)[0].max_speed == pytest.approx(0.3 * np.pi)


def test_a_bound_port_is_not_a_connection(rig):
    rig.silence()
    with pytest.raises(DeviceError, match="60 s after power-on"):
        rig.device.connect()
    assert rig.device.read().positions is None


def test_a_taken_port_is_named(rig):
    rig.controller.linked = True
    with pytest.raises(DeviceError, match="vendor's GUI"):
        rig.device.connect()


def test_another_controller_version_is_refused(rig):
    rig.controller.version = 100341002
    assert [check.name for check in rig.device.connect() if not check.ok] == ["firmware"]
    with pytest.raises(DeviceError, match="refused a command"):
        rig.guard.enable()


def test_the_frame_serial_may_wrap(rig, monkeypatch):
    for module in (marvin, emulator):
        monkeypatch.setattr(module, "SERIAL_WRAP", 400)
    assert all(check.ok for check in rig.device.connect())
    rig.guard.enable()
    rig.run(0.5)
    assert rig.guard.state == "held"


def test_a_busy_send_buffer_loses_no_command_and_a_stuck_one_is_a_fault(rig, monkeypatch):
    rig.enabled()
    batches = rig.orders()
    for _ in range(20):
        rig.device.send(rig.start)
    assert rig.orders() == batches + 20
    monkeypatch.setattr(emulator, "DRAIN_SECONDS", 60)
    rig.run(0.03)
    assert "does not drain" in rig.guard.problem


def test_an_exception_that_the_wrapper_swallows_is_a_fault(rig):
    rig.enabled().controller.OnSetJointCmdPos_B = None
    batches = rig.orders()
    rig.run(0.02)
    assert "refused a command" in rig.guard.problem
    assert rig.orders() == batches  # not even the left arm's half


def test_a_fault_of_one_arm_halts_both_and_is_explained(rig):
    rig.following().run(0.05, rig.start)
    rig.controller.errors[1], rig.controller.servo_errors[3] = 2, 0x2310
    rig.run(0.05, rig.start)
    assert "the right arm reports a servo fault" in rig.guard.halted_because
    with pytest.raises(DeviceError, match=r"the right arm: .*2310"):
        rig.guard.enable()
    assert (rig.controller.batches_lost, rig.drops()) == (0, 0)


def test_a_reset_is_believed_only_when_the_state_shows_it(rig):
    rig.enabled().raise_fault()
    rig.controller.OnClearErr_A = lambda: None
    with pytest.raises(DeviceError, match="left arm reports an emergency stop"):
        rig.guard.reset()


def test_modes_change_only_at_a_standstill(rig):
    rig.device.connect()
    steps = itertools.count()
    rig.servos.sense = lambda: rig.start + 0.01 * next(steps)
    with pytest.raises(DeviceError, match="standstill"):
        rig.device.enable(rig.start)
    assert rig.orders() == 0


def test_only_a_directly_attached_controller_is_dialled(tmp_path, monkeypatch):
    routes = ["Iface Destination Gateway Flags RefCnt Use Metric Mask", "eth0 00000000 010200C0 0003 0 0 0 00000000"]
    (tmp_path / "route").write_text("\n".join([*routes, "eth1 006433C6 00000000 0001 0 0 0 00FFFFFF"]))
    monkeypatch.setattr(marvin, "ROUTES", tmp_path / "route")
    marvin.require_local_network(IPv4Address("198.51.100.190"))
    with pytest.raises(DeviceError, match="no interface is on"):
        marvin.require_local_network(IPv4Address("203.0.113.190"))
    with pytest.raises(ValidationError, match="refuses 127"):
        MarvinSettings(address="127.0.0.1")
