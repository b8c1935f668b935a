"""What every arm and hand must do, behind its guard."""

import time

import numpy as np
import pytest
from rigs import MarvinRig, PiperRig, PiperXRig, WujiRig, rigged

from sava_ros.errors import DeviceError, RefusedError


@pytest.fixture(params=[PiperRig, PiperXRig, MarvinRig, WujiRig])
def kind(request):
    return request.param


@pytest.fixture
def rig(kind):
    with rigged(kind) as rig:
        yield rig


def nearby(rig):
    """Another place for each joint, so that a mix-up of joints or units shows."""
    return rig.start + np.linspace(0.02, 0.06, len(rig.start)) * np.where(rig.part.revolute, 1, 0.2)


def test_nothing_is_sent_until_an_operator_enables_it(rig):
    assert all(check.ok for check in rig.device.connect())
    with pytest.raises(RefusedError, match="call enable"):
        rig.guard.follow(0)
    rig.run(0.1, nearby(rig))
    assert rig.orders() == 0


def test_it_enables_where_it_stands_then_follows_in_si_units_and_closes_with_power_on(rig):
    rig.enabled().run(0.15)
    np.testing.assert_allclose(rig.servos.sense(), rig.start, atol=1e-4)
    rig.guard.follow(0)
    rig.run(0.7, nearby(rig))
    np.testing.assert_allclose(rig.servos.sense(), nearby(rig), atol=1e-3)
    np.testing.assert_allclose(rig.guard.feedback.positions, nearby(rig), atol=1e-3)

    rig.guard.hold()
    rig.run(0.05)
    rig.device.close()
    time.sleep(0.05)
    assert rig.drops() == 0
    np.testing.assert_allclose(rig.servos.sense(), nearby(rig), atol=1e-3)


def test_a_held_device_with_a_four_degree_bias_does_not_drift(kind):
    with rigged(kind, bias=np.radians(4)) as rig:
        rig.following().run(0.3, nearby(rig))
        rig.guard.hold()
        rig.run(0.4)
        settled = rig.servos.sense()
        rig.guard.enable()  # nor does a needless call walk it
        rig.run(0.6)
        assert rig.guard.state == "held"
        np.testing.assert_allclose(settled, rig.guard.command + rig.bias, atol=1e-3)
        np.testing.assert_allclose(rig.servos.sense(), settled, atol=1e-4)


def test_without_feedback_it_does_not_enable(rig):
    rig.device.connect()
    rig.silence()
    rig.run(0.15)
    with pytest.raises(DeviceError):
        rig.guard.enable()
    assert (rig.guard.feedback.positions, rig.orders()) == (None, 0)


def test_lost_feedback_holds_and_its_return_resumes_nothing(rig):
    rig.following().run(0.05, rig.start)
    rig.silence()
    rig.run(0.25, rig.start)
    assert "no feedback" in rig.guard.problem
    assert rig.guard.feedback.positions is None

    rig.silence(False)
    sent = rig.orders()
    rig.run(0.25, nearby(rig))
    assert (rig.orders(), rig.drops()) == (sent, 0)
    assert "call enable" in rig.guard.problem
    rig.guard.enable()
    rig.run(0.1, nearby(rig))
    assert (rig.guard.state, rig.drops()) == ("held", 0)
    np.testing.assert_allclose(rig.servos.sense(), rig.start, atol=1e-4)


def test_a_fault_stays_until_an_operator_resets_and_enables(rig):
    rig.following().run(0.05, rig.start)
    rig.raise_fault()
    rig.run(0.2, rig.start)
    assert "reset_drivers" in rig.guard.problem
    sent = rig.orders()
    with pytest.raises(DeviceError, match="reset_drivers"):
        rig.guard.enable()
    rig.run(0.1, nearby(rig))
    assert rig.orders() == sent

    rig.guard.reset()
    rig.run(0.1, nearby(rig))
    assert (rig.guard.problem, rig.guard.feedback.powered) == ("not enabled; call enable", False)
    rig.guard.enable()
    rig.run(0.1, nearby(rig))
    assert (rig.guard.state, rig.guard.feedback.powered) == ("held", True)
    np.testing.assert_allclose(rig.servos.sense(), rig.start, atol=1e-4)


def test_a_restart_sends_nothing_and_drops_nothing(rig):
    rig.enabled().device.close()
    time.sleep(0.02)
    sent = rig.orders()
    rig.guard = type(rig.guard)(rig.part, rig.device, rig.settings.workspace)
    rig.device.connect()
    rig.run(0.1, nearby(rig))
    assert (rig.orders(), rig.drops()) == (sent, 0)


def test_disable_cuts_the_power(rig):
    rig.enabled().guard.disable()
    rig.run(0.1)
    assert rig.drops() > 0
    assert not rig.guard.feedback.powered


def test_a_target_that_is_not_finite_never_leaves_the_driver(rig):
    rig.enabled()
    time.sleep(0.02)
    sent = rig.orders()
    with pytest.raises(DeviceError, match="not finite"):
        rig.device.send(np.append(rig.start[:-1], np.nan))
    time.sleep(0.02)
    assert rig.orders() == sent
