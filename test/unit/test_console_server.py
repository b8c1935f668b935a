"""The console's server, against a station that only takes notes."""

import io
import socket
import time
from types import SimpleNamespace
from xml.etree import ElementTree

import av
import cv2
import mujoco
import numpy as np
import pytest
from recordings import messages_of_a_trial, write_bag

from sava_ros.console.access import read_secret
from sava_ros.console.server import Server, make_app
from sava_ros.data.images import blank_image
from sava_ros.errors import ConfigError
from sava_ros.robot.urdf import urdf_of
from sava_ros.sim.simulation import shared_simulation

SECRET = "correct horse battery"


class NoteTaker:
    namespace, instruction = "/sava", "wave"

    def __init__(self, robot):
        self.robot, self.calls, self.trials, self.pictures = robot, [], [], [None] * 3

    def newest(self, topic):
        return None

    def faults(self):
        return {}

    def offers(self, service):
        return True

    def images(self):
        return self.pictures

    def call(self, service, **fields):
        self.calls.append((service, fields))
        return SimpleNamespace(accepted=True, message="done", trials=self.trials)


@pytest.fixture
def station(robot):
    return NoteTaker(robot)


def start(station, secret="", headers=None, **fields):
    order = {"action": "start", "seen_at": time.monotonic(), **fields}
    return make_app(station, secret).test_client().post("/api/order", json=order, headers=headers)


@pytest.mark.parametrize("host", ["localhost:8770", "127.0.0.1:8771", "[::1]:8770"])
def test_its_own_page_may_start_a_trial(station, host):
    reply = start(station, headers={"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"})
    assert (reply.json["accepted"], station.calls) == (True, [("start_trial", {})])
    assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "192.0.2.1"},
    ],
)
def test_other_origins_and_hosts_are_refused(station, headers):
    assert (start(station, headers=headers).status_code, station.calls) == (403, [])
    assert make_app(station, "").test_client().get("/api/views", headers=headers).status_code == 403


def test_with_a_secret_nothing_is_shown_or_done_without_it(station):
    remote, client = {"Host": "192.0.2.1:8770"}, make_app(station, SECRET).test_client()
    assert client.get("/", headers=remote).status_code == 200
    assert {client.get(f"/api/{path}").status_code for path in ("state", "views", "history", "video/1")} == {401}
    assert start(station, SECRET, remote | {"Authorization": "Bearer é"}).status_code == 401
    assert start(station, SECRET, {"Host": "other.example", "Authorization": f"Bearer {SECRET}"}).status_code == 403
    assert not station.calls
    assert start(station, SECRET, remote | {"Authorization": f"Bearer {SECRET}"}).json["accepted"]


def test_listening_beyond_loopback_needs_a_good_secret(tmp_path):
    assert read_secret("127.0.0.1", "") == ""
    with pytest.raises(ConfigError, match="needs console_secret"):
        read_secret("0.0.0.0", "")
    (file := tmp_path / "secret").write_text("short")
    with pytest.raises(ConfigError, match="16 to"):
        read_secret("0.0.0.0", str(file))
    file.write_bytes(f"\ufeff{SECRET}\r\n".encode())
    assert read_secret("0.0.0.0", str(file)) == SECRET


@pytest.mark.parametrize("action", ["start", "probe", "enable", "home"])
def test_a_late_press_moves_nothing_but_a_late_stop_stops(station, action):
    assert "out of date" in start(station, action=action, seen_at=time.monotonic() - 3).json["message"]
    assert start(station, action="stop", seen_at=0).json["accepted"]
    assert station.calls == [("stop", {})]


@pytest.mark.parametrize("fields", [{"action": "disable"}, {"trial": -1}, {"note": "x" * 2001}, {"note": "x" * 10**6}])
def test_a_malformed_order_is_refused_with_its_cause(station, fields):
    reply = start(station, **fields)
    assert (reply.status_code in (400, 413), bool(reply.json["message"]), station.calls) == (True, True, [])


def test_a_port_that_was_asked_for_and_is_taken_is_an_error(station):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ConfigError, match="is taken"):
        Server(station, "127.0.0.1", taken.getsockname()[1], "")


def test_a_missing_or_damaged_camera_leaves_the_others_in_view(station):
    white, damaged = blank_image(64, 16), blank_image(8, 8)
    white.data, damaged.data = b"\xff" * len(white.data), b""
    station.pictures = [None, white, damaged]
    picture = make_app(station, "").test_client().get("/api/views").data
    rows = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    np.testing.assert_allclose([rows[150, 200::400], rows[10, 200::400]], [[0, 255, 0], [0, 0, 0]], atol=3)


def test_a_trials_video_lasts_as_long_as_the_trial(station, tmp_path, robot):
    station.trials = [SimpleNamespace(trial_id=1, bag=str(write_bag(tmp_path / "bag", messages_of_a_trial(robot))))]
    client = make_app(station, "").test_client()
    with av.open(io.BytesIO(client.get("/api/video/1").data)) as video:
        assert video.duration / 1e6 == pytest.approx(2, abs=0.1)
    assert "is gone" in client.get("/api/video/2").json["message"]


@pytest.mark.parametrize("task", ["corn", "marker", "ring"])
def test_the_urdf_puts_each_joint_where_the_simulator_has_it(task, rng):
    scene = shared_simulation(task)
    text = urdf_of(scene.robot, {})
    names = [joint.get("name") for joint in ElementTree.fromstring(text).iterfind("joint[@type='revolute']")]
    assert names == list(np.array(scene.robot.joint_names)[scene.robot.arm_joints])
    lenient = '<mujoco><compiler boundmass="1" boundinertia="1"/></mujoco></robot>'
    anchors, angles = [], rng.uniform(-1, 1, len(names))
    for model in (scene.model, mujoco.MjModel.from_xml_string(text.replace("</robot>", lenient))):
        data = mujoco.MjData(model)
        for name, angle in zip(names, angles, strict=True):
            data.joint(name).qpos = angle
        mujoco.mj_kinematics(model, data)
        anchors.append([(data.joint(name).xanchor, data.joint(name).xaxis) for name in names])
    np.testing.assert_allclose(*anchors, atol=1e-4)
