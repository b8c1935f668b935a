"""How well the encoder does with more and more rollouts, on the run that benchmarks/guide.py left in a folder.

Rollouts beyond the guide's own are made in lockstep, with the shifts and the policy that `collect --live` would use.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import numpy as np

from sava_ros.data.examples import Example
from sava_ros.evaluation.episode import Protocol
from sava_ros.evaluation.evaluate import evaluate
from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.evaluation.workers import shared_model, shared_policy
from sava_ros.robot.shift import Shift, draw_shift
from sava_ros.sim.simulation import shared_simulation
from sava_ros.training.collect import collect
from sava_ros.training.recipe import load_recipe
from sava_ros.training.run import Run


def roll_out(model_path, index):
    simulation, model = shared_simulation("corn"), shared_model(model_path)
    shift = draw_shift("mixed", np.radians(3) * simulation.robot.revolute, np.random.default_rng([0, index // 2, 0, 4]))
    simulation.reset(np.random.default_rng([0, index, 0, 5]), shift)
    tape = Tape(simulation, model.card.architecture.image_size)
    (policy := shared_policy(model_path, False)).seed(index)
    run_policy(simulation, tape, policy, Shift.zero(simulation.robot))
    return Example(tape.trial(), shift, tape.trial().commands)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--episodes", type=int, default=100)
    options = parser.parse_args()
    run = options.folder / "runs/mine"
    for count in (0, 25, 100, 400):
        if not (model := run / f"grounded/encoder-{count}/model.safetensors").exists():
            collect(partial(roll_out, run / "grounded/encoder-0/model.safetensors"), run / "rollouts", count)
            Run(run, load_recipe(options.folder / "recipe.yaml")).train()
        protocol = Protocol("corn", model, "grounded", 1, 1, 2028)
        for shift in ("bias", "encoder"):
            scored = evaluate(protocol, shift, options.episodes, False, options.folder / "eval")
            print(
                json.dumps({"rollouts": count} | {key: scored[key] for key in ("shift", "steady", "error_degrees")}),
                flush=True,
            )
