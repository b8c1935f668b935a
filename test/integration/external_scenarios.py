"""What a station must do with other people's nodes."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import yaml
from scenarios import scenario
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import episode_shifts
from sava_ros.robot.topics import image_topic


def foreign_station(folder, images, **arguments):
    cameras = load_robot("piper").cameras
    remap = {image_topic(camera, images): f"/foreign/eye{number}" for number, camera in enumerate(cameras)}
    for side in ("left", "right"):
        remap |= {f"{side}_arm/joint_states": "/joint_states", f"{side}_arm/joint_command": "/foreign/commands"}
    (folder / "station.yaml").write_text(yaml.safe_dump({"driver": "external", "remap": remap}))
    return {"station": str(folder / "station.yaml"), "shift": "none", "images": images, **arguments}


@contextmanager
def foreign_robot(operator, pace):
    script = Path(__file__).with_name("foreign_robot.py")
    with subprocess.Popen([sys.executable, script, operator.arguments["images"], str(pace)]) as process:
        try:
            operator.expect("ready station", lambda: operator.status and operator.status.ready and operator.token, 90)
            yield process
        finally:
            process.kill()


def report_and_check_the_bias(operator):
    trial = operator.call("report_failure").trial_id
    operator.expect("new token", lambda: operator.token.last_considered == trial)
    assert not operator.token.refusal
    true_bias = np.split(episode_shifts("mixed", load_robot("piper"), 4, 1)[0].causes, 2)[0]
    assert np.degrees(abs(operator.token.bias - true_bias)).mean() < 0.3


@scenario(lambda folder: foreign_station(folder, "raw"))
def unstamped_shuffled_joints_and_odd_raw_images_are_understood(operator):
    with foreign_robot(operator, pace=1):
        assert "external" in operator.call("enable").message
        trial = operator.start(time_limit=2.0)
        operator.expect("time-out", lambda: f"trial {trial} held: the time limit" in operator.status.message)
        report_and_check_the_bias(operator)


@scenario(lambda folder: foreign_station(folder, "compressed", use_sim_time="true"))
def a_slow_simulator_with_jpeg_cameras_fails_is_told_and_succeeds(operator):
    solved, reset = [], operator.node.create_client(Trigger, "/foreign/reset")
    operator.node.create_subscription(Bool, "/foreign/solved", lambda message: solved.append(message.data), 1)
    operator.expect("refusal", lambda: operator.status and "/clock is not advancing" in operator.status.message, 90)
    with foreign_robot(operator, pace=0.6) as process:
        trial, began = operator.start(time_limit=5.0), time.monotonic()
        operator.expect("time-out", lambda: f"trial {trial} held: the time limit" in operator.status.message, 20)
        assert time.monotonic() - began > 7.5
        assert not any(solved)
        report_and_check_the_bias(operator)

        operator.expect("reset", reset.call_async(Trigger.Request()).done)
        trial = operator.start()
        operator.expect("success", lambda: solved[-1], 20)
        process.send_signal(signal.SIGSTOP)
        operator.expect("abort", lambda: f"trial {trial} aborted" in operator.status.message)
        assert "/clock is not advancing" in operator.status.message
