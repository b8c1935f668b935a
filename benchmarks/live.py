"""The steady protocol through the live ROS graph, beside the same episodes in lockstep.

Each episode starts its own station, reports one trial whatever its outcome, and scores the next.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from sava_ros.data.bags.bag import Bag
from sava_ros.errors import RefusedError
from sava_ros.evaluation.episode import Protocol, run_episode
from sava_ros.model.card_file import find_model, read_card
from sava_ros.nodes.clients.private_station import private_station
from sava_ros.progress import progress
from sava_ros.robot.shift import episode_shifts

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--shift", default="bias")
parser.add_argument("--episodes", type=int, default=20)
parser.add_argument("--seed", type=int, default=0, help="the first episode's")
parser.add_argument("--model", default="")
arguments = parser.parse_args()
model = find_model(arguments.model, "corn")
card, seeds = read_card(model), range(arguments.seed, arguments.seed + arguments.episodes)

firsts, steadies, token_seconds, command_gaps, aborted = 0, 0, [], [], []
for seed in progress(seeds, "live", len(seeds)):
    with (
        tempfile.TemporaryDirectory() as folder,
        private_station(Path(folder), shift=arguments.shift, seed=seed, model=str(model)) as operator,
    ):
        try:
            first, steady = operator.run_trial(report_as_failed=True), operator.run_trial()
        except RefusedError as error:  # counts as a failure
            aborted.append(str(error))
            continue
        firsts, steadies = firsts + first.success, steadies + steady.success
        token_seconds.append(first.token_seconds)
        received = [
            message.received
            for message in Bag(steady.bag).messages()
            if message.topic.endswith("left_arm/joint_command")
        ]
        command_gaps += list(np.diff(received) / 1e6)

lockstep = [
    run_episode(
        Protocol("corn", model, card.method, 1, 1, seed), (0, episode_shifts(arguments.shift, card.robot, seed, 1)[0])
    )
    for seed in seeds
]
result = {
    "episodes": len(seeds),
    "live": {"first": firsts, "steady": steadies, "aborted": aborted},
    "lockstep": {"first": sum(o.first_success == 0 for o in lockstep), "steady": sum(o.steady for o in lockstep)},
    "token_seconds_p50_max": np.percentile(token_seconds, [50, 100]).round(3).tolist(),
    "command_hz": round(1000 / np.mean(command_gaps), 1),
    "command_gap_ms_p99_max": np.percentile(command_gaps, [99, 100]).round(1).tolist(),
}
print(json.dumps(result))
