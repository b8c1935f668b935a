"""What a station with the hardware drivers must do. The devices are emulated, and the cameras are files."""

import socket
import time
from pathlib import Path

import numpy as np
import yaml
from rosbags.highlevel import AnyReader
from scenarios import node_pids, scenario
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from videos import write_video

from sava_ros.msg import DriverOrder
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.environment import share_folder

CONFIG = share_folder() / "config"


def emulated_station(folder, robot="piper", size=(160, 120), frames=150, **changes):
    """A shipped station file with video files for its cameras."""
    station = yaml.safe_load((CONFIG / f"{robot}_station.yaml").read_text())
    video = write_video(folder / "camera.avi", frames, size)
    station["cameras"] = {name: {"path": video, "width": size[0], "height": size[1]} for name in station["cameras"]}
    (folder / "station.yaml").write_text(yaml.safe_dump(station | changes))
    return {"station": str(folder / "station.yaml"), "emulate": "servos", "shift": "bias"}


def open_table(folder, **options):
    """With nothing in the way, whatever the policy makes of the video."""
    bases = {"left_arm": {"xyz": [0, 0.3, 0]}, "right_arm": {"xyz": [0, -0.3, 0]}}
    return emulated_station(folder, workspace={"bases": bases, "table": None}, **options)


def open_files(pid):
    return {link.resolve().name for link in Path(f"/proc/{pid}/fd").iterdir()}


def listening_addresses(pid):
    sockets = open_files(pid) - open_files("self")  # launch_testing's nodes inherit this process's
    rows = [line.split() for line in Path("/proc/net/udp").read_text().splitlines()[1:]]
    return {socket.inet_ntoa(bytes.fromhex(row[1][:8])[::-1]) for row in rows if f"socket:[{row[9]}]" in sockets}


def lead(operator, group, seconds, offset):
    """Command one group as a teleoperator would, `offset` from where it is."""
    seen = []
    watcher = operator.node.create_subscription(JointState, f"{group}/joint_states", seen.append, qos.NEWEST)
    leader = operator.node.create_publisher(JointState, f"{group}/joint_command", qos.STREAM)
    operator.expect("reading", lambda: seen and leader.get_subscription_count() >= 2)
    start, deadline = np.array(seen[-1].position), time.monotonic() + seconds
    while time.monotonic() < deadline:
        leader.publish(JointState(name=seen[0].name, position=(start + offset).tolist()))
        operator.listen(0.01)
    operator.node.destroy_subscription(watcher)
    operator.node.destroy_publisher(leader)
    return seen[-1].position - start


@scenario(lambda folder: {"station": str(CONFIG / "emulated_corn.yaml"), "seed": "4"})
def fails_is_told_and_succeeds_through_piper_sdk(operator):
    operator.wait_until_up()
    assert listening_addresses(*node_pids(operator.namespace, "left_arm")) == {"127.0.0.1"}
    assert "call enable" in operator.call("start_trial").message
    operator.order("enable")
    outcomes = []
    for _ in range(2):
        operator.order("go_home")
        operator.wait_until_ready()
        outcomes.append(operator.run_trial().success)
    assert outcomes == [False, True]


@scenario(open_table)
def a_frozen_policy_camera_or_driver_holds_both_arms_for_good(operator):
    operator.wait_until_up()
    for name, cause in [("policy", "stale"), ("ego_camera", "ego/image_raw is stale"), ("right_arm", "right_arm")]:
        operator.order("enable")
        operator.wait_until_ready()
        trial = operator.start()
        operator.listen(0.5)
        assert operator.driver_states() == {"following"}
        with operator.frozen(name):
            operator.listen(0.4)
            assert operator.drivers["left_arm"].state == "held"
        operator.assert_still()
        assert "following" not in operator.driver_states()
        assert f"trial {trial} aborted" in operator.status.message
        assert cause in operator.status.message

    operator.order("enable")
    operator.wait_until_ready()
    operator.start()
    operator.listen(1.0)
    report = operator.call("report_failure")
    operator.expect("new token", lambda: operator.token.last_considered == report.trial_id)
    assert "was left out" in operator.token.refusal  # these cameras show no robot
    with AnyReader([Path(report.bag)]) as bag:
        assert bag.topics[f"{operator.namespace}/camera/ego/image_raw/compressed"].msgcount > 15


@scenario(lambda folder: emulated_station(folder, "marvin_wuji") | {"model": "none"})
def marvin_and_wuji_move_only_when_an_operator_says_so(operator):
    operator.wait_until_up(drivers=3)
    assert "no model" in operator.call("start_trial").message
    assert "enable" in operator.call("go_home").message
    operator.order("enable")
    operator.assert_still()
    assert abs(lead(operator, "left_arm", 0.4, 0.1)).max() < 0.002

    operator.order("start_teleop")
    assert lead(operator, "right_hand", 1.2, 0.15).min() > 0.05
    operator.expect("hold", lambda: operator.driver_states() == {"held"})
    assert operator.drivers["arms"].halted_because == "the commands for right_hand are stale"
    assert abs(lead(operator, "right_hand", 0.3, 0.1)).max() < 0.002

    operator.order("start_teleop")
    lead(operator, "left_arm", 1.5, np.eye(7)[4])
    going = operator.node.create_client(Trigger, "go_home")
    operator.listen(0.5)
    home = going.call_async(Trigger.Request())
    operator.expect("motion", lambda: operator.drivers["arms"].state == "homing")
    assert operator.call("stop").success
    operator.expect("refusal", home.done)
    assert "stopped" in home.result().message
    operator.assert_still()

    late = operator.node.create_publisher(DriverOrder, "driver_order", qos.EVENTS)
    operator.expect("drivers", lambda: late.get_subscription_count() == 3)
    late.publish(DriverOrder(id=time.monotonic_ns() - 10**9, kind=DriverOrder.DISABLE))
    operator.expect("refusal", lambda: "too late" in operator.drivers["arms"].halted_because)
    assert operator.driver_states() == {"held"}

    operator.order("go_home")
    operator.order("disable")
    assert operator.driver_states() == {"off"}


def _table_out_of_bounds(folder):
    station = yaml.safe_load((CONFIG / "emulated_corn.yaml").read_text())
    (folder / "station.yaml").write_text(yaml.safe_dump({"workspace": station["workspace"] | {"table": {"height": 0}}}))
    return {"station": str(folder / "station.yaml")}


@scenario(_table_out_of_bounds)
def a_trial_that_the_workspace_halts_can_be_reported(operator):
    operator.wait_until_ready()
    trial = operator.start()
    operator.expect("halt", lambda: f"trial {trial} held" in operator.status.message)
    assert "too near the table" in operator.status.message
    operator.assert_still()
    assert operator.call("report_failure").accepted
