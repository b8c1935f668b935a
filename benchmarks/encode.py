"""Time and peak memory of encoding a bag with three VGA cameras, and one ten times as long (12 GB raw)."""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import product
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

MEASURE = """
import sys, time, pathlib
from sava_ros.context.evidence import warm_up
from sava_ros.data.bags.reader import standard_types
from sava_ros.model.card_file import find_model
from sava_ros.model.model_file import load_model
from sava_ros.station.offline import encode_bags
model = load_model(find_model(None, "corn"))
warm_up(model), standard_types()
began = time.perf_counter()
assert encode_bags(model, [pathlib.Path(sys.argv[1])], None)[0].evidence
peak = pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
print(time.perf_counter() - began, int(peak) / 1024)
"""

robot, result = load_robot("piper"), {}
simulation, rng = Simulation("corn"), np.random.default_rng(0)
held, tape = simulation.reset(rng, Shift.zero(robot)), Tape(simulation, 128)
tape.play(probe_actions(robot, held), held)
views = np.array([[cv2.resize(view, (640, 480)) for view in frame] for frame in tape.trial().frames])
film = replace(tape.trial(), frames=(views + rng.normal(0, 2, views.shape)).clip(0, 255).astype(np.uint8))
kinds = {topic: kind for topic, kind, *_ in messages_of_a_trial(robot, 0.1)}
definitions = {kind: standard_types().generate_msgdef(kind, 2)[0] for kind in (IMAGE, COMPRESSED_IMAGE, JOINTS)}
for form, seconds in product(("jpeg", "raw"), (15, 150)):
    with tempfile.TemporaryDirectory() as folder:
        topics = {topic: Topic(topic, kind, definitions[kind]) for topic, kind in kinds.items()}
        for topic in [topic for topic, kind in kinds.items() if kind == IMAGE and form == "jpeg"]:
            topics[topic] = Topic(f"{topic}/compressed", COMPRESSED_IMAGE, definitions[COMPRESSED_IMAGE], as_jpeg)
        writer = BagWriter(bag := Path(folder, "bag"), list(topics.values()))
        for topic, kind, received, data in messages_of_a_trial(robot, seconds, film=film):
            writer.write(topics[topic], received, data)
            time.sleep(0.005 * (kind == IMAGE))  # the writer refuses to fall far behind
        writer.close()
        runs = [subprocess.check_output([sys.executable, "-c", MEASURE, bag]).split() for _ in range(3)]
        took, megabytes = np.median(np.array(runs, float), axis=0)
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "sava_ros", "encode", bag], check=True, capture_output=True)
        command = time.perf_counter() - began
        result[f"{seconds} s, {form}"] = {
            "bag_mb": round(sum(file.stat().st_size for file in bag.iterdir()) / 1e6),
            "seconds": round(took, 2),
            "peak_mb": round(megabytes),
            "command_seconds": round(command, 1),
        }
print(json.dumps(result))
