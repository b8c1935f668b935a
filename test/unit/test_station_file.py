"""A wrong station file names the key and what was expected."""

import functools
import operator

import pytest
import yaml
from rigs import CONFIG

from sava_ros.errors import ConfigError, ModelError
from sava_ros.model.model import Model
from sava_ros.model.model_file import save_model
from sava_ros.nodes.wiring.environment import ros_environment, without_shared_memory
from sava_ros.robot.description import DESCRIPTIONS
from sava_ros.station.graph import plan_nodes
from sava_ros.station.settings import read_arguments

ABSENT = object()
CAMERAS = {"ego_camera", "left_wrist_camera", "right_wrist_camera"}


def plan(path, **arguments):
    settings = read_arguments({"station": str(path), "namespace": "unused", "model": "none", **arguments})
    return {node.name: node for node in plan_nodes(settings)}


def edited(folder, robot, key, value):
    station = yaml.safe_load((CONFIG / f"{robot}_station.yaml").read_text())
    *parents, last = key.split(".")
    parent = functools.reduce(operator.getitem, parents, station)
    parent[last] = value
    if value is ABSENT:
        del parent[last]
    (folder / "station.yaml").write_text(yaml.safe_dump(station))
    return folder / "station.yaml"


@pytest.mark.parametrize(
    ("robot", "drivers"),
    [
        ("piper", {"left_arm", "right_arm"}),
        ("piper_x", {"left_arm", "right_arm"}),
        ("marvin_wuji", {"arms", "left_hand", "right_hand"}),
    ],
)
def test_each_shipped_station_has_a_node_for_each_connection(robot, drivers):
    nodes = plan(CONFIG / f"{robot}_station.yaml")
    assert nodes.keys() == {"recorder", "console"} | drivers | CAMERAS
    assert set(nodes["recorder"].parameters["drivers"].split(",")) == drivers


@pytest.mark.parametrize(
    ("robot", "key", "value", "message"),
    [
        ("piper", "piper", {}, "no key 'piper'; expected: station, robot"),
        (
            "piper",
            "pipers.left_arm.adaptor",
            "x",
            "pipers.left_arm: no key 'adaptor'; expected: adapter, speed_percent",
        ),
        ("piper", "pipers.left_arm.adapter", ABSENT, "pipers.left_arm: adapter is missing; expected the CAN adapter's"),
        ("piper", "pipers.left_arm.adapter", 1234, "pipers.left_arm.adapter: .* put it in quotes"),
        ("piper", "pipers.left_arm.speed_percent", 150, "pipers.left_arm.speed_percent: .* 100"),
        ("piper", "pipers.left_arm.adapter", "RIGHT_ADAPTER_SERIAL", "right_arm.adapter: expected a device of its own"),
        ("piper", "pipers.right_arm", ABSENT, "pipers: expected left_arm, right_arm, found left_arm"),
        ("piper", "marvin", {"address": None}, "marvin: expected nothing"),
        ("piper", "cameras.ego", ABSENT, "cameras: expected ego, left_wrist, right_wrist"),
        # realsense-ros#2510: an index changes between runs.
        ("piper", "cameras.ego.path", "/dev/video0", "cameras.ego.path: expected a link under /dev/v4l/by-id"),
        ("piper", "cameras.ego.path", "film.avi", "cameras.ego.path: expected a link"),
        (
            "piper",
            "cameras.ego.path",
            "/dev/v4l/by-path/LEFT_WRIST_CAMERA",
            "left_wrist.path: expected a device of its",
        ),
        ("piper", "cameras.ego.format", "H264", "cameras.ego.format: .*'MJPG' or 'YUYV'"),
        ("piper", "driver", ABSENT, "driver is missing; expected hardware"),
        ("piper", "workspace", ABSENT, "workspace is missing"),
        ("piper", "workspace.table", ABSENT, "workspace: table is missing; expected .* or null"),
        ("piper", "workspace.table.height", float("nan"), "workspace.table.height: .* finite"),
        ("piper", "workspace.shift", 4, "workspace.shift: .* 0.5"),
        ("piper", "workspace.bases.left_arm", ABSENT, "workspace.bases: expected left_arm, right_arm"),
        ("piper", "workspace.bases.left_arm.rpy", [0, 0, 90], "workspace.bases.left_arm.rpy: expected radians"),
        ("piper", "workspace.bases.left_arm.xyz", [0, 300, 0], "workspace.bases.left_arm.xyz: expected metres"),
        ("piper", "workspace.bases.left_arm.xyz", [0, 0.3], "workspace.bases.left_arm.xyz: expected three numbers"),
        ("piper", "workspace.keep_out.camera_mast.lower", [1, 1, 1], "keep_out.camera_mast: expected lower to be less"),
        ("piper", "start_pose.left_arm", [0] * 6, "start_pose.left_arm: expected 7 positions, found 6"),
        ("piper", "start_pose.left_arm", [0, 70, 0, 0, 0, 0, 0], "start_pose.left_arm: expected left_joint2 from 0 to"),
        ("piper", "remap", {"joint_states": "/x"}, "remap: no topic 'joint_states'; expected: left_arm/joint_states"),
        ("piper", "driver", "external", "workspace: only sava_ros's own drivers enforce it"),
        ("marvin_wuji", "marvin", ABSENT, "marvin: expected {address"),
        ("marvin_wuji", "marvin.address", "robot.local", "marvin.address: .*IPv4"),
        ("marvin_wuji", "hands.left_hand", ABSENT, "hands: expected left_hand, right_hand"),
    ],
)
def test_a_mistake_is_named(tmp_path, robot, key, value, message):
    with pytest.raises(ConfigError, match=f"station.yaml: .*{message}"):
        plan(edited(tmp_path, robot, key, value))


def test_a_key_given_twice_is_refused(tmp_path):
    box = "    camera_mast: {lower: [1, 1, 1], upper: [2, 2, 2]}\n"
    text = (CONFIG / "piper_station.yaml").read_text().replace("  keep_out:\n", f"  keep_out:\n{box}")
    (tmp_path / "station.yaml").write_text(text)
    with pytest.raises(ConfigError, match="'camera_mast' comes again on line"):
        plan(tmp_path / "station.yaml")


def test_a_robot_file_may_tighten_the_makers_limits_and_not_loosen_them(tmp_path):
    def plan_at(speed):
        (tmp_path / "robot.yaml").write_text((DESCRIPTIONS / "piper.yaml").read_text().replace("3.0", speed))
        return plan(CONFIG / "piper_station.yaml", robot=str(tmp_path / "robot.yaml"))

    assert plan_at("1.0")
    with pytest.raises(ConfigError, match="left_joint1's max_speed no looser"):
        plan_at("5.0")


def test_a_simulation_model_runs_on_emulated_arms_and_not_on_real_ones(tmp_path, model):
    station = CONFIG / "piper_station.yaml"
    with pytest.raises(ModelError, match="trained only in simulation"):
        plan(station, model="")
    assert "policy" in plan(station, model="", emulate="servos")
    save_model(Model(model.card.model_copy(update={"trained_on": "hardware"})), tmp_path / "model.safetensors")
    assert "policy" in plan(station, model=str(tmp_path))


def test_other_arms_do_not_inherit_a_context(tmp_path):
    station, other = CONFIG / "piper_station.yaml", edited(tmp_path, "piper", "pipers.left_arm.adapter", "OTHER")
    plans = [plan(station), plan(other), plan(station, emulate="servos")]
    assert len({nodes["recorder"].parameters["data_dir"] for nodes in plans}) == 3


def test_discovery_is_local_by_default_and_only_our_own_profile_takes_that_over(monkeypatch):
    for name in ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"):
        monkeypatch.delenv(name, raising=False)
    environment = ros_environment(read_arguments({}).network)
    assert (environment["ROS_AUTOMATIC_DISCOVERY_RANGE"], environment["ROS_STATIC_PEERS"]) == ("LOCALHOST", "")
    assert without_shared_memory("rmw_fastrtps_cpp") == {}
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert without_shared_memory("rmw_cyclonedds_cpp") == {}
    assert any(value.endswith("udp_localhost.xml") for value in without_shared_memory("rmw_fastrtps_cpp").values())
