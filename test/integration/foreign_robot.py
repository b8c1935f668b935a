"""Someone else's simulator, with its own topics, joint order, image formats and clock. Run it as a program."""

import array
import sys
import time

import cv2
import numpy as np
import rclpy
from builtin_interfaces.msg import Time
from rclpy.qos import qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Bool, Header
from std_srvs.srv import Trigger

from sava_ros.robot.shift import episode_shifts
from sava_ros.sim.simulation import Simulation, scene_stream

FORMATS = [("yuv422_yuy2", cv2.COLOR_RGB2YUV_YUY2), ("bgr8", cv2.COLOR_RGB2BGR), ("mono8", cv2.COLOR_RGB2GRAY)]


def raw_image(view, number):
    encoding, conversion = FORMATS[number]
    width, height = 100 + 60 * number, 90
    rows = np.pad(cv2.cvtColor(cv2.resize(view, (width, height)), conversion).reshape(height, -1), ((0, 0), (0, 6)))
    return Image(
        height=height, width=width, encoding=encoding, step=rows.shape[1], data=array.array("B", rows.tobytes())
    )


def jpeg(view, _):
    data = cv2.imencode(".jpg", cv2.resize(view, (256, 256))[..., ::-1])[1]
    return CompressedImage(format="rgb8; jpeg compressed bgr8", data=array.array("B", data.tobytes()))


def main(compressed, pace):
    """At any pace but 1 it publishes /clock, 50 times for each simulated second."""
    rclpy.init()
    node, simulation = rclpy.create_node("foreign"), Simulation("corn")
    names, shift = simulation.robot.joint_names, episode_shifts("mixed", simulation.robot, 4, 1)[0]
    target = simulation.reset(scene_stream(4, 0, 0), shift)
    commander = {"now": "", "retired": None}

    def reset(_, response):
        target[:], commander["retired"] = simulation.reset(scene_stream(4, 0, 1), shift), commander["now"]
        return response

    def obey(message):
        commander["now"] = message.header.frame_id
        if commander["now"] != commander["retired"]:
            target[[names.index(name) for name in message.name]] = message.position

    node.create_service(Trigger, "/foreign/reset", reset)
    node.create_subscription(JointState, "/foreign/commands", obey, 10)
    states = node.create_publisher(JointState, "/joint_states", qos_profile_sensor_data)
    clock, solved = node.create_publisher(Clock, "/clock", 1), node.create_publisher(Bool, "/foreign/solved", 1)
    kind, encode = (CompressedImage, jpeg) if compressed else (Image, raw_image)
    cameras = [node.create_publisher(kind, f"/foreign/eye{n}", 1 if n else qos_profile_sensor_data) for n in range(3)]
    began = time.monotonic()
    for tick in range(10**9):
        for _ in range(3):
            rclpy.spin_once(node, timeout_sec=0)
        time.sleep(max(0, began + tick * 0.005 / pace - time.monotonic()))
        simulation.step(target)
        stamp = Time() if pace == 1 else Time(sec=tick // 200, nanosec=tick % 200 * 5_000_000)
        header = Header(stamp=stamp, frame_id="simulation")
        if pace != 1 and tick % 4 == 0:
            clock.publish(Clock(clock=stamp))
        reading = [*simulation.read().tolist(), 0.0]
        states.publish(JointState(header=header, name=[*names, "head_pan"][::-1], position=reading[::-1]))
        if tick % 6 == 0:
            states.publish(JointState(header=header, name=["wheel"], position=[0.0]))
            solved.publish(Bool(data=simulation.solved))
            for number, (camera, view) in enumerate(zip(cameras, simulation.render(), strict=True)):
                message = encode(view, number)
                message.header = header
                camera.publish(message)


if __name__ == "__main__":
    main(sys.argv[1] == "compressed", float(sys.argv[2]))
