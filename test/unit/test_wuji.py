"""The Wuji driver on a fake hand. The real library can be reached only as far as its imports and stubs."""

import ast
import inspect
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from rigs import WujiRig, fake_usb, rigged

from sava_ros.drivers import usb, wuji
from sava_ros.drivers.emulators import wuji as fake
from sava_ros.drivers.settings import WujiSettings
from sava_ros.errors import DeviceError


@pytest.fixture
def rig():
    with rigged(WujiRig) as rig:
        yield rig


@pytest.mark.parametrize("faked", [fake.Hand, fake.IController])
def test_the_fake_matches_the_packages_stubs(faked):
    stubs = ast.parse(Path(find_spec("wujihandpy").origin).with_name("_core").joinpath("__init__.pyi").read_text())
    (real,) = (node for node in stubs.body if isinstance(node, ast.ClassDef) and node.name == faked.__name__)
    overloads = [
        (method.name, [argument.arg for argument in method.args.args], list(map(ast.unparse, method.args.defaults)))
        for method in real.body
        if isinstance(method, ast.FunctionDef)
    ]
    public = {name: method for name, method in vars(faked).items() if not name.startswith("_")}
    assert public
    for name, method in public.items():
        parameters = inspect.signature(method).parameters
        defaults = [repr(given.default) for given in parameters.values() if given.default is not given.empty]
        assert (name, list(parameters), defaults) in overloads
    assert faked is fake.IController or any(names[1:2] == ["serial_number"] for _, names, _ in overloads)


def test_connecting_leaves_a_grasp_alone(rig):
    rig.hand.power(True)
    rig.device.connect()
    rig.run(0.05)
    assert rig.hand.enabled


def test_the_zeros_before_the_first_frame_are_never_commanded(rig):
    rig.enabled()
    np.testing.assert_allclose(rig.hand.sent[0][1].ravel(), rig.start)
    assert rig.guard.feedback.efforts is None  # amperes, and old firmware raises


def test_the_other_hand_is_refused(rig):
    rig.hand.side = "right"
    with pytest.raises(DeviceError, match="is a right hand"):
        rig.guard.enable()
    assert not rig.hand.enabled


def test_the_hands_own_limits_bind(rig):
    """wuji-hand-description#42."""
    rig.hand.lower[1, 2], rig.hand.upper[1, 3] = 0.15, 3.0
    rig.following().run(0.5, rig.start - 0.1)
    assert rig.guard.command[6] == pytest.approx(0.15)
    assert rig.device.tighten(rig.part.joints)[7].upper == rig.part.joints[7].upper


def test_a_frozen_stream_is_caught_by_blocking_reads(rig):
    """wujihandpy#28."""
    rig.following().hand.streaming = False
    rig.run(1.5, rig.start + 0.25)
    assert "streamed positions are wrong" in rig.guard.problem


def test_warnings_do_not_halt_it_and_errors_are_reset_once(rig):
    rig.enabled().hand.error_codes[0, 0] = 1 << 17
    rig.run(0.15)
    assert rig.guard.state == "held"
    rig.hand.error_codes[4, 3] = 1 << 13
    rig.run(0.15)
    assert "finger 5 joint 4: overheating" in rig.guard.problem
    assert (rig.hand.error_resets, rig.drops()) == (0, 0)
    rig.guard.reset()
    assert rig.hand.error_resets == 1


def test_a_hand_is_found_by_serial_and_its_permissions_are_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(usb, "SYSFS", tmp_path)
    fake_usb(tmp_path, "1-2", "0042", product="0483:2000")
    with pytest.raises(DeviceError, match="there are 0042"):
        wuji.Wuji(WujiSettings(serial="42"), "left").connect()
    with pytest.raises(DeviceError, match="udev rule"):
        wuji.Wuji(WujiSettings(serial="0042"), "left").connect()


def test_the_real_library_is_loaded_without_the_class_that_calls_home(tmp_path):
    script = """
from sava_ros.drivers.wuji import load_library
import wujihandpy
library = load_library()
assert issubclass(wujihandpy.Hand, library.Hand) and library.Hand is not wujihandpy.Hand
library.filter.LowPass(cutoff_freq=10.0)
"""
    result = subprocess.run([sys.executable, "-c", script], env={"HOME": str(tmp_path)}, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "wujihandpy._core", None)
    with pytest.raises(DeviceError, match="pip install wujihandpy"):
        wuji.load_library()
