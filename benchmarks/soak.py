"""Many short trials on one simulated station: each node's memory and the operator's waits, from first to last."""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np

from sava_ros.nodes.clients.private_station import private_station
from sava_ros.progress import progress

TRIAL_SECONDS, STRETCHES = 0.7, 10


def node_figures():
    for pid in Path("/proc/thread-self/children").read_text().split():
        process = Path("/proc", pid)
        words = (process / "cmdline").read_text().split("\0")
        name = words[words.index("sava_ros.nodes.executables") + 1]
        yield f"{name}_mb", round(int((process / "statm").read_text().split()[1]) * 4096 / 1e6, 1)
        yield f"{name}_files", len(list((process / "fd").iterdir()))


def short_trial(operator):
    """Milliseconds to start, and from the report to the token."""
    operator.expect("ready station", lambda: operator.status.ready)
    asked_at = time.monotonic()
    trial = operator.insist("start_trial").trial_id
    start = time.monotonic() - asked_at
    operator.listen(TRIAL_SECONDS)
    reported_at = time.monotonic()
    operator.insist("report_failure")
    operator.expect("new token", lambda: operator.token.last_considered == trial)
    return 1000 * start, 1000 * (time.monotonic() - reported_at), trial in operator.token.trial_ids


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--trials", type=int, default=1000)
count = parser.parse_args().trials // STRETCHES
with tempfile.TemporaryDirectory() as folder, private_station(Path(folder), shift="mixed") as operator:
    for stretch in range(1, STRETCHES + 1):
        starts, tokens, taken = np.transpose([short_trial(operator) for _ in progress(range(count), "trials", count)])
        waits = {"start_ms": starts, "token_ms": tokens}
        row = {name: np.percentile(found, [50, 99]).round(1).tolist() for name, found in waits.items()}
        row |= {"frame_to_chunk": operator.figure("policy", "frame to chunk, p50 and p99"), **dict(node_figures())}
        print(json.dumps({"trials": stretch * count, "taken": int(taken.sum()), **row}), flush=True)
