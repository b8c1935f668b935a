import json
import time
from types import SimpleNamespace

import pytest
import yaml
from command_line import sava
from rigs import CONFIG
from videos import write_video

from sava_ros.control import planner
from sava_ros.station import doctor
from sava_ros.station.settings import read_arguments


def emulated(folder, robot, **changes):
    station = yaml.safe_load((CONFIG / f"{robot}_station.yaml").read_text())
    camera = {"path": write_video(folder / "camera.avi", 90, (64, 48)), "width": 64, "height": 48}
    station |= {
        "cameras": dict.fromkeys(station["cameras"], camera),
        "emulate": "servos",
        "data_dir": str(folder / "d"),
    }
    (folder / "station.yaml").write_text(yaml.safe_dump(station | changes))
    return str(folder / "station.yaml")


def failures(**arguments):
    return {check.name: check.message for check in doctor.examine(read_arguments(arguments), False) if not check.ok}


@pytest.mark.parametrize(("robot", "devices"), [("piper", 2), ("marvin_wuji", 3)])
def test_with_nothing_plugged_in_it_fails_and_says_how_to_mend_each_thing(tmp_path, monkeypatch, robot, devices):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    result = sava("doctor", "--robot", robot, "--json")
    failed = {check["name"]: check["message"] for check in json.loads(result.stdout)["checks"] if not check["ok"]}
    assert result.returncode == 1
    assert sum(name.endswith("link") and "set `" in message for name, message in failed.items()) == devices
    assert "set `path`" in failed["ego camera"]
    assert "only in simulation" in failed["model"]
    assert list(tmp_path.iterdir()) == []


def test_a_sound_station_passes_and_is_asked_only_questions(tmp_path, monkeypatch):
    devices, make_device = [], doctor.make_device
    monkeypatch.setattr(doctor, "make_device", lambda *given: devices.append(make_device(*given)) or devices[-1])
    checks = list(doctor.examine(read_arguments({"station": emulated(tmp_path, "piper")}), False))
    assert [check for check in checks if not check.ok and check.name != "shared memory"] == []
    assert {"right_arm firmware", "left_arm feedback", "ego camera", "latency", "disk"} <= {c.name for c in checks}
    for device in devices:
        device.firmware.close()
        assert {kind for _, kind, _ in device.firmware.heard} == {0x472, 0x477, 0x4AF}


def test_hands_are_opened_only_on_request(tmp_path):
    settings = read_arguments({"station": emulated(tmp_path, "marvin_wuji"), "model": "none"})
    for open_hands in (False, True):
        names = [check.name for check in doctor.examine(settings, open_hands) if check.ok]
        assert {"arms firmware", "left_hand link", "start pose"} <= set(names)
        assert ("left_hand firmware" in names) == open_hands


def test_a_start_pose_in_the_table_and_another_robots_model_fail(tmp_path):
    lying = dict.fromkeys(("left_arm", "right_arm"), (0, 2.2, -0.9, 0, 0, 0, 0))
    failed = failures(station=emulated(tmp_path, "piper_x", start_pose=lying))
    assert "too near the table" in failed["start pose"]
    assert "made for robot 'piper'" in failed["model"]


def test_a_slow_model_and_a_full_disk_fail(tmp_path, monkeypatch):
    monkeypatch.setattr(planner, "infer", lambda *_: time.sleep(0.15))
    monkeypatch.setattr(doctor, "LATENCY_SECONDS", 0.1)
    monkeypatch.setattr(doctor.shutil, "disk_usage", lambda _: SimpleNamespace(free=64e6))
    failed = failures(data_dir=str(tmp_path))
    assert "trained for delays up to 267 ms; use a faster machine" in failed["latency"]
    assert "free some space" in failed["disk"]
    assert "--shm-size" in failed["shared memory"]
