"""The console node, without a browser."""

import json
import socket
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from scenarios import scenario
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from sava_ros.nodes.wiring import qos

WITH_CONSOLE = {"console": "true", "console_port": "0"}


def ask(address, path, **order):
    request = Request(f"{address}/api/{path}", json.dumps(order).encode() if order else None)
    request.add_header("Content-Type", "application/json")
    with build_opener(ProxyHandler({})).open(request, timeout=10) as reply:
        return json.load(reply)


def ready_console(operator):
    address = operator.figure("console", "address")
    operator.expect("ready console", lambda: ask(address, "state").get("ready"))
    operator.listen(0.5)
    return address


@scenario(lambda folder: WITH_CONSOLE)
def a_stalled_browser_delays_nothing_and_rviz_gets_the_robot(operator):
    address, descriptions, poses = ready_console(operator), [], []
    operator.node.create_subscription(String, "robot_description", descriptions.append, qos.LATCHED)
    operator.node.create_subscription(JointState, "display/joint_states", poses.append, qos.STREAM)
    operator.expect("the robot", lambda: descriptions and poses and len(poses[-1].name) == 14)
    assert '<joint name="left_joint1"' in descriptions[0].data

    stalled = [socket.create_connection(("127.0.0.1", urlsplit(address).port)) for _ in range(20)]
    for number, connection in enumerate(stalled):  # half never finish asking, and half never read the answer
        connection.sendall(b"GET /api/views HTTP/1.1\r\nHost: localhost\r\n" + b"\r\n" * (number % 2))
    operator.listen(0.5)
    assert ask(address, "order", action="start", seen_at=ask(address, "state")["now"])["accepted"]
    operator.listen(1.5)
    assert operator.status.state == "running"
    assert ask(address, "order", action="stop")["accepted"]
    operator.assert_still()
    assert abs(poses[-1].position[1] - operator.readings[-1].position[1]) < 0.01
    for connection in stalled:
        connection.close()
