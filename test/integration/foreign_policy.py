"""Someone else's policy, which knows nothing of shifts or tokens. Run it as a program, with a station's namespace."""

import sys
import time
from functools import partial

import rclpy
import torch
from sensor_msgs.msg import Image, JointState

from sava_ros.control.inputs import Inputs
from sava_ros.control.pilot import Pilot
from sava_ros.control.planner import LiveController, Planner
from sava_ros.model.card_file import find_model
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
from sava_ros.msg import TrialEvent
from sava_ros.nodes.wiring import qos
from sava_ros.nodes.wiring.inbox import Inbox

torch.set_num_threads(1)
rclpy.init()
node, model = rclpy.create_node("foreign_policy", namespace=sys.argv[1]), load_model(find_model(None, "corn"))
robot = model.card.robot
inputs = Inputs(robot, model.card)
pilot, planner = Pilot(robot, inputs), Planner(robot, Policy(model, base=True), inputs)
events = Inbox(node, TrialEvent, "trial_event", qos.EVENTS)
takers = [
    (partial(inputs.take_image, camera), Inbox(node, Image, f"camera/{camera}/image_raw", qos.NEWEST))
    for camera in robot.cameras
] + [
    (partial(inputs.take_joints, group), Inbox(node, JointState, f"policy/{group}/joint_states", qos.NEWEST))
    for group in robot.groups
]
commands = {group: node.create_publisher(JointState, f"policy/{group}/joint_command", 1) for group in robot.groups}
while True:
    time.sleep(0.01)
    now = time.monotonic()
    for take, inbox in takers:
        for message in inbox:
            take(message, now)
    for event in events:
        pilot.stand_down("the trial is over")
        if event.kind == "started":
            pilot.start(partial(LiveController, planner), event.time_limit, now)
    if (command := pilot.tick(now)) is not None:
        for group, publisher in commands.items():
            publisher.publish(JointState(name=robot.names_in(group), position=command[robot.span_of(group)].tolist()))
    if pilot.source:
        pilot.source.look(now)
