"""SIGKILLs the recorder or the encoder at random moments around reports, and counts the acknowledged ones lost."""

import argparse
import json
import os
import secrets
import tempfile
import time
from pathlib import Path
from threading import Timer

import numpy as np

from sava_ros.context.history import History
from sava_ros.nodes.clients.operator import Operator
from sava_ros.nodes.processes import StationProcesses
from sava_ros.progress import progress
from sava_ros.robot.timing import stamp_of
from sava_ros.srv import ReportFailure
from sava_ros.station.settings import read_arguments

TRIAL_SECONDS = 0.9

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--kills", type=int, default=200)
kills, rng = parser.parse_args().kills, np.random.default_rng(0)
os.environ["ROS_DOMAIN_ID"] = str(1 + secrets.randbelow(100))
acknowledged, lost, counted_twice = [], [], []

with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
    settings = read_arguments({"shift": "mixed", "namespace": "/kills", "data_dir": folder, "console": False})
    with StationProcesses(settings, log) as station, Operator("/kills") as operator:
        reports = operator.node.create_client(ReportFailure, "report_failure")

        def wait_for_all(since):
            def is_fresh(message):
                return message and stamp_of(message) > since

            operator.expect(
                "station", lambda: is_fresh(operator.status) and operator.status.ready and operator.token, 90
            )

        wait_for_all(0)
        for number in progress(range(kills), "kills", kills):
            # A call can be lost while DDS still finds a new recorder.
            while not operator.listen(2, (start := operator.ask("start_trial")).done) or not start.result().accepted:
                operator.listen(1, operator.ask("stop").done)
            victim = ("recorder", "encoder")[number % 2]
            # Most fall in the moments when the bag, the verdict and the context are written.
            delay = rng.uniform(-TRIAL_SECONDS, 0) if rng.random() < 0.2 else rng.exponential(0.04)
            (kill := Timer(TRIAL_SECONDS + delay, station.children[victim].kill)).start()
            operator.listen(TRIAL_SECONDS)
            reply = reports.call_async(ReportFailure.Request())
            kill.join()
            station.children[victim].wait()
            station.start(station.plans[victim])
            restarted = time.time()
            if victim == "encoder":
                operator.token = None
            operator.listen(0.3, reply.done)
            wait_for_all(restarted)
            if reply.done() and reply.result().accepted:
                acknowledged.append(trial := reply.result().trial_id)
                operator.expect("token", lambda trial=trial: operator.token.last_considered >= trial, 30)
                was_refused = f"trial {trial} was left out" in operator.token.refusal
                lost += [trial] * (trial not in operator.token.trial_ids and not was_refused)
            changes = json.loads(Path(folder, "context.json").read_text())["memory"]["changes"] if acknowledged else []
            counted_twice += [number] * (len({change["trial"] for change in changes}) < len(changes))
    entries = {entry.trial: entry for entry in History(Path(folder)).entries(10 * kills)}
    lost += [trial for trial in acknowledged if trial not in entries]
    refused = [entries[trial].refusal for trial in acknowledged if trial in entries and entries[trial].refusal]
counts = {"kills": kills, "acknowledged": len(acknowledged), "encoded": len(entries)}
print(json.dumps(counts | {"lost": lost, "counted_twice": counted_twice, "refused": refused}))
