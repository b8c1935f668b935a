"""Acceleration where two chunks join against that inside one, and success, as inference gets slower."""

import argparse
import json

import numpy as np
import torch

from sava_ros.context.fusion import shift_token
from sava_ros.control.controller import REPLAN_STEPS
from sava_ros.control.seams import smooth_seam
from sava_ros.data.trial import ACTION_HZ
from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.model.card_file import find_model
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
from sava_ros.robot.shift import Shift, episode_shifts
from sava_ros.sim.simulation import Simulation, scene_stream


class WatchedPolicy(Policy):
    def plan(self, views, reading, committed):
        chunk, joint = super().plan(views, reading, committed), len(committed)
        if joint:
            # The acceleration that leads into each new action that is played. The first two reach back over the seam.
            actions = smooth_seam(chunk, joint)[joint - 2 : joint + REPLAN_STEPS, arms]
            played = abs(np.diff(actions, 2, axis=0)) * ACTION_HZ**2
            at_seams.append(played[:2].max(1))
            inside.append(played[2:].max(1))
        return chunk


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--episodes", type=int, default=100)
episodes = parser.parse_args().episodes
torch.set_num_threads(1)
model, simulation = load_model(find_model(None, "corn")), Simulation("corn")
policy, arms = WatchedPolicy(model), simulation.robot.arm_joints
for delay in (0.0, 0.1, 0.2):
    at_seams, inside, successes = [], [], 0
    for number, shift in enumerate(episode_shifts("mixed", simulation.robot, 2031, episodes)):
        simulation.reset(scene_stream(2031, number, 0), shift)
        policy.set_token(shift_token(model, shift.causes))
        tape = Tape(simulation, model.card.architecture.image_size, first_frame=-1)
        successes += run_policy(simulation, tape, policy, Shift.zero(simulation.robot), delay)
    seam, within = (np.percentile(found, [50, 99]).round(2).tolist() for found in (at_seams, inside))
    print(
        json.dumps(
            {"delay": delay, "success": successes / episodes, "rad_s2_p50_p99": {"seams": seam, "inside": within}}
        )
    )
