"""Rates and braking times of the hardware graph: two Pipers through piper_sdk, and three VGA cameras.

The firmware is emulated inside each driver's process, and the cameras are MJPG files.
"""

import argparse
import json
import os
import signal
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
sys.path.insert(0, str(Path(__file__).parents[1] / "test/integration"))
from hardware_scenarios import open_table
from scenarios import Witness, isolated_arguments

from sava_ros.data.bags.bag import Bag
from sava_ros.msg import DriverStatus
from sava_ros.nodes.processes import StationProcesses
from sava_ros.nodes.wiring import qos
from sava_ros.robot.timing import stamp_of
from sava_ros.station.settings import read_arguments

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seconds", type=float, default=30.0, help="of the trial whose rates are measured")
parser.add_argument("--freezes", type=int, default=20, help="of each node")
parser.add_argument("--kills", type=int, default=5, help="of each node")
options = parser.parse_args()
ARMS, VICTIMS = ("left_arm", "right_arm"), ("policy", "ego_camera", "right_arm")


@contextmanager
def running_station(frames=300):
    with tempfile.TemporaryDirectory() as folder:
        arguments = isolated_arguments(Path(folder)) | open_table(Path(folder), size=(640, 480), frames=frames)
        with (
            Path(folder, "log").open("wb") as log,
            StationProcesses(read_arguments(arguments), log) as station,
            Witness(arguments, watch_joints=False) as operator,
        ):
            try:
                operator.wait_until_up()
                yield station, operator
            except BaseException:
                print(Path(folder, "log").read_text(), file=sys.stderr)
                raise


def begin(operator, seconds):
    operator.order("enable")
    operator.order("go_home")
    operator.expect("ready station", lambda: operator.status.ready and operator.token, 90)
    operator.start(time_limit=seconds)


def rates():
    with running_station(frames=round(options.seconds + 15) * 30) as (_, operator):
        begin(operator, options.seconds)
        operator.listen(1.0)
        operator.diagnostics.clear()
        operator.listen(options.seconds - 1.5)
        figures = [(status.name, {pair.key: pair.value for pair in status.values}) for status in operator.diagnostics]
        assert operator.status.state == "running", operator.status.message
        report = operator.call("report_success")
        assert report.accepted, report.message
        received = defaultdict(list)
        for topic, _, moment, _ in Bag(Path(report.bag)).messages():
            received[topic.removeprefix(operator.namespace)].append(moment / 1e6)
    found = {
        topic: {"hz": round(1000 / gaps.mean(), 1), "gap_ms_p99_max": np.percentile(gaps, [99, 100]).round(1).tolist()}
        for topic, moments in received.items()
        if len(gaps := np.diff(moments)) > 10
    }
    for arm in ARMS:
        loops = [own for name, own in figures if name.endswith(arm)]
        hertz, gaps = ([float(own[key].split()[0]) for own in loops] for key in ("commands", "longest gap"))
        found[f"{arm} to CAN"] = {"hz": round(np.mean(hertz), 1), "worst_second_hz": min(hertz), "gap_ms": max(gaps)}
    return found


def braking_ms(station, operator, victim, number):
    """From the signal to the later arm's first braking command. Its status is published in that tick."""
    statuses = []
    watcher = operator.node.create_subscription(DriverStatus, "driver_status", statuses.append, qos.EVERYTHING)
    begin(operator, 8.0)
    operator.listen(0.5 + np.random.default_rng().random() * 0.3)
    assert operator.driver_states() == {"following"}, operator.status.message
    statuses.clear()
    signalled_at = time.time()
    os.kill(station.children[victim].pid, number)
    operator.listen(0.6)
    os.kill(station.children[victim].pid, signal.SIGCONT)
    operator.listen(0.6)
    stamps = []
    for arm in set(ARMS) - {victim}:
        own = [status for status in statuses if status.name == arm]
        first = next(index for index, status in enumerate(own) if status.state != "following")
        assert all(status.state == "held" for status in own[first:]), "an arm resumed"
        stamps.append(stamp_of(own[first]))
    operator.node.destroy_subscription(watcher)
    return (max(stamps) - signalled_at) * 1000


result, times = {"rates": rates()}, defaultdict(list)
print(json.dumps(result), file=sys.stderr)
for victim in VICTIMS:
    if options.freezes:
        with running_station() as running:
            times[f"{victim} frozen"] = [braking_ms(*running, victim, signal.SIGSTOP) for _ in range(options.freezes)]
    for _ in range(options.kills):
        with running_station() as running:
            times[f"{victim} killed"].append(braking_ms(*running, victim, signal.SIGKILL))
result["braking_ms_p50_max"] = {name: np.percentile(own, [50, 100]).round().tolist() for name, own in times.items()}
print(json.dumps(result))
