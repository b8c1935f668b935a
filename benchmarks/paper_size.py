"""Peak memory of the paper's configuration at full size, with random weights: two steps of each stage, then a chunk."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from recordings import messages_of_a_trial, write_bag

from sava_ros.bench.random_models import full_dino, full_qwen, save_backbone
from sava_ros.robot.description import load_robot

REPORT = """
import resource, torch
peak = torch.cuda.max_memory_reserved() if torch.cuda.is_available() else resource.getrusage(0).ru_maxrss * 1024
print(peak / 1e9)
"""
SAVA = "from sava_ros.cli.main import main\nassert main() == 0"
RUN = """
import sys, pathlib, numpy as np
from sava_ros.context.evidence import warm_up
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
model = load_model(pathlib.Path(sys.argv[1]))
chunk = Policy(model).plan(np.zeros((3, 256, 256, 3), np.uint8), np.zeros(14), np.zeros((4, 14)))
assert chunk.shape == (32, 14) and np.isfinite(chunk).all()
warm_up(model)
"""


def peak_gb(script, *arguments):
    output = subprocess.check_output([sys.executable, "-c", script + REPORT, *map(str, arguments)])
    return round(float(output.split()[-1]), 1)


with tempfile.TemporaryDirectory() as scratch:
    folder, recipe = (
        Path(scratch),
        yaml.safe_load((Path(__file__).parents[1] / "config/recipes/paper.yaml").read_text()),
    )
    recipe["architecture"]["observation_backbone"] = save_backbone(folder / "qwen", full_qwen())
    recipe["architecture"]["frame_backbone"] = save_backbone(folder / "dinov3", full_dino())
    for schedule in (recipe[stage] for stage in ("base", "adapt", "pose", "encoder")):
        # One slice of a batch: the others only add to gradients that are already there.
        schedule.update(steps=2, batch=schedule["batch"] // schedule.pop("slices", 1))
    (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe))
    for number in range(3):
        write_bag(folder / f"bags/{number}", messages_of_a_trial(load_robot("piper"), 0.6, sway=0.05 + number / 100))
    run = ["--recipe", folder / "recipe.yaml", "--out", folder / "run"]
    peak_gb(SAVA, "import", folder / "bags", "--instruction", "carry the corn", "--frame-hz", 5, *run)
    training = peak_gb(SAVA, "train", *run)
    print(json.dumps({"training_gb": training, "running_gb": peak_gb(RUN, folder / "run/grounded/model.safetensors")}))
