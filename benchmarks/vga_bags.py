"""Bags of three noisy VGA cameras at 30 Hz, for the benchmarks."""

import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from recordings import IMAGE, JOINTS, messages_of_a_trial

from sava_ros.control.probe import probe_actions
from sava_ros.data.bags.compression import as_jpeg
from sava_ros.data.bags.reader import standard_types
from sava_ros.data.bags.topics import COMPRESSED_IMAGE
from sava_ros.data.bags.writer import BagWriter, Topic
from sava_ros.evaluation.tape import Tape
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import Shift
from sava_ros.sim.simulation import Simulation


@cache
def _film():
    simulation, rng = Simulation("corn"), np.random.default_rng(0)
    held, tape = simulation.reset(rng, Shift.zero(simulation.robot)), Tape(simulation, 128)
    tape.play(probe_actions(simulation.robot, held), held)
    views = np.array([[cv2.resize(view, (640, 480)) for view in frame] for frame in tape.trial().frames])
    return replace(tape.trial(), frames=(views + rng.normal(0, 2, views.shape)).clip(0, 255).astype(np.uint8))


def write_vga_bag(bag, seconds, form="jpeg"):
    robot = load_robot("piper")
    kinds = {topic: kind for topic, kind, *_ in messages_of_a_trial(robot, 0.1)}
    definitions = {kind: standard_types().generate_msgdef(kind, 2)[0] for kind in (IMAGE, COMPRESSED_IMAGE, JOINTS)}
    topics = {topic: Topic(topic, kind, definitions[kind]) for topic, kind in kinds.items()}
    for topic in [topic for topic, kind in kinds.items() if kind == IMAGE and form == "jpeg"]:
        topics[topic] = Topic(f"{topic}/compressed", COMPRESSED_IMAGE, definitions[COMPRESSED_IMAGE], as_jpeg)
    writer = BagWriter(bag, list(topics.values()))
    for topic, kind, received, data in messages_of_a_trial(robot, seconds, film=_film()):
        writer.write(topics[topic], received, data)
        time.sleep(0.005 * (kind == IMAGE))  # the writer refuses to fall far behind
    writer.close()
