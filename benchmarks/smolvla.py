"""A chunk from three VGA frames, beside LeRobot's SmolVLA with the same backbone, views, chunk and steps."""

import argparse
import json
import subprocess
from dataclasses import asdict
from pathlib import Path

import cv2
import torch

from sava_ros.bench.chunks import VGA, chunk_call
from sava_ros.bench.random_models import random_model
from sava_ros.bench.timing import race
from sava_ros.model.card import Architecture
from sava_ros.model.policy import Policy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("python", help="of an environment that has lerobot[smolvla]")
parser.add_argument("--size", type=int, default=256)
parser.add_argument("--threads", type=int, default=2)
options = parser.parse_args()
torch.set_num_threads(options.threads)
cv2.setNumThreads(1)
architecture = Architecture(
    observation_backbone="HuggingFaceTB/SmolVLM2-256M-Video-Instruct",
    vlm_layers=16,
    image_size=options.size,
    width=512,
    depth=8,
    heads=8,
    chunk=50,
    flow_steps=10,
)
model = random_model(architecture)
robot = model.card.robot
settings = {"threads": options.threads, "views": len(robot.cameras), "joints": len(robot.joints)}
settings |= architecture.model_dump() | {"instruction": model.card.instruction}
command = [options.python, Path(__file__).with_name("smolvla_worker.py"), json.dumps(settings)]
with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

    def theirs():
        print(file=worker.stdin, flush=True)
        assert int(worker.stdout.readline()) == architecture.chunk

    experts = sum(weight.numel() for weight in model.adapted.parameters()), int(worker.stdout.readline())
    timings = race({"sava_ros": chunk_call(model, Policy(model), VGA), "smolvla": theirs}, 10)
for timing, parameters in zip(timings, experts, strict=True):
    print(json.dumps(asdict(timing) | {"expert_parameters": parameters}))
