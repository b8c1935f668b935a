"""Time and peak memory of encoding a bag with three VGA cameras, and one ten times as long (12 GB raw)."""

import json
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
from vga_bags import write_vga_bag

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

result = {}
for form, seconds in product(("jpeg", "raw"), (15, 150)):
    with tempfile.TemporaryDirectory() as folder:
        write_vga_bag(bag := Path(folder, "bag"), seconds, form)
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
