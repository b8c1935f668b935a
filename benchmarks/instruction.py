"""What a model that reads language does in the same scenes under each instruction."""

import argparse
import json
from pathlib import Path

import numpy as np

from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.model.card_file import find_model
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
from sava_ros.robot.shift import Shift
from sava_ros.sim.simulation import Simulation, scene_stream

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", type=Path)
parser.add_argument("--scenes", type=int, default=10)
options = parser.parse_args()
model, simulation = load_model(find_model(options.model, "corn")), Simulation("corn")
calibrated = Shift.zero(simulation.robot)
for instruction in (model.card.instruction, model.card.recipe["idle_instruction"]):
    policy, successes, travels = Policy(model, instruction=instruction), 0, []
    for scene in range(options.scenes):
        simulation.reset(scene_stream(2027, scene, 0), calibrated)
        tape = Tape(simulation, model.card.architecture.image_size)
        policy.seed(scene)
        successes += run_policy(simulation, tape, policy, calibrated)
        travels.append(np.degrees(np.ptp(tape.trial().states[:, simulation.robot.revolute], axis=0).max()))
    travel = np.percentile(travels, [0, 50, 100]).round(1).tolist()
    print(json.dumps({"instruction": instruction, "successes": successes, "joint_travel_degrees_min_p50_max": travel}))
