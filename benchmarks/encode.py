"""Time and peak memory of encoding a bag with three VGA cameras, and one ten times as long (12 GB)."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from recordings import IMAGE, JOINTS, messages_of_a_trial

from sava_ros.data.bags.reader import standard_types
from sava_ros.data.bags.writer import BagWriter, Topic
from sava_ros.robot.description import load_robot

MEASURE = """
import resource, sys, time, pathlib
from sava_ros.context.evidence import warm_up
from sava_ros.data.bags.reader import standard_types
from sava_ros.model.card_file import find_model
from sava_ros.model.model_file import load_model
from sava_ros.station.offline import encode_bags
model = load_model(find_model(None, "corn"))
warm_up(model), standard_types()
began = time.perf_counter()
assert encode_bags(model, [pathlib.Path(sys.argv[1])], None)[0].evidence
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""

robot, result = load_robot("piper"), {}
picture = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
kinds = {topic: kind for topic, kind, *_ in messages_of_a_trial(robot, 0.1)}
definitions = {kind: standard_types().generate_msgdef(kind, 2)[0] for kind in (IMAGE, JOINTS)}
for seconds in (15, 150):
    with tempfile.TemporaryDirectory() as folder:
        topics = {topic: Topic(topic, kind, definitions[kind]) for topic, kind in kinds.items()}
        writer = BagWriter(bag := Path(folder, "bag"), list(topics.values()))
        for topic, kind, received, data in messages_of_a_trial(robot, seconds, picture=picture):
            writer.write(topics[topic], received, data)
            time.sleep(0.005 * (kind == IMAGE))  # the writer refuses to fall far behind
        writer.close()
        runs = [subprocess.check_output([sys.executable, "-c", MEASURE, bag]).split() for _ in range(3)]
        took, megabytes = np.median(np.array(runs, float), axis=0)
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "sava_ros", "encode", bag], check=True, capture_output=True)
        command = time.perf_counter() - began
        result[f"{seconds} s"] = {
            "seconds": round(took, 2),
            "peak_mb": round(megabytes),
            "command_seconds": round(command, 1),
        }
print(json.dumps(result))
