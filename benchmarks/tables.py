"""The paper's tables and figures, from training to JSON. Run it again with the same folders to resume."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from figures import draw_figures, markdown_tables

from sava_ros.evaluation.episode import CONTROLS, Protocol
from sava_ros.evaluation.evaluate import run_episodes
from sava_ros.evaluation.geometry import token_geometry
from sava_ros.evaluation.hardship import WORKSTATIONS
from sava_ros.evaluation.scores import recovery, score
from sava_ros.files import write_atomically
from sava_ros.model.card_file import model_identity, read_card
from sava_ros.robot.shift import episode_shifts
from sava_ros.sim.simulation import TASKS
from sava_ros.training.recipe import load_recipe
from sava_ros.training.run import Run

SHIFTS, TRIES = ("bias", "encoder"), 6
SIZES = (1, 2, 4, 6, 8, 10, 12)
# The method, then the trials before the steady one, and the most that are ever encoded.
ROWS = {
    "shift-data": ("shift-data", 1, 0),
    "memory": ("memory", 1, 0),
    **{f"{method}, one context": (method, 1, 1) for method in ("paper", "grounded")},
    **{f"{method}, ensemble": (method, TRIES, 0) for method in ("paper", "grounded")},
    **{control: (control, 1, 0) for control in CONTROLS},
}


class Study:
    """Of one task. A model is trained when it is first needed."""

    def __init__(self, task, options):
        self.task, self.options = task, options

    def model(self, method, ablation=""):
        method = "grounded" if method in CONTROLS else method
        recipe = load_recipe(self.options.recipe, task=self.task, method=method, ablation=ablation)
        return Run(self.options.runs / self.task, recipe).train()

    def episodes(self, shift, protocol):
        robot = read_card(protocol.model).robot
        shifts = episode_shifts(shift, robot, protocol.seed, self.options.episodes, protocol.degrees)
        return run_episodes(protocol, shifts, self.options.runs / "episodes")

    def row(self, shift, method, encode=1, trials=0, ablation="", **settings):
        protocol = Protocol(
            self.task, self.model(method, ablation), method, trials, encode, self.options.seed, **settings
        )
        base = replace(protocol, model=self.model("base"), method="base", contexts=0)
        outcomes, calibrated = self.episodes(shift, protocol), replace(base, condition="usual", degrees=0.0)
        recovered = recovery(outcomes, self.episodes(shift, base), self.episodes("none", calibrated))
        return (
            {"model": model_identity(protocol.model), "episodes": len(outcomes)} | score(outcomes, trials) | recovered
        )

    def main(self):
        yield "none/base", self.row("none", "base", trials=TRIES, degrees=0.0)
        yield "none/grounded", self.row("none", "grounded", trials=TRIES)
        for name, (method, encode, contexts) in ROWS.items():
            for shift in SHIFTS:
                yield f"{shift}/{name}", self.row(shift, method, encode, TRIES, contexts=contexts)

    def workstations(self):
        for station in WORKSTATIONS if self.task == "ring" else ():
            for method in ("base", "paper", "grounded"):
                yield f"{station}/{method}", self.row("none", method, encode=2, condition=station)

    def geometry(self):
        for method in ("paper", "grounded") if self.task == "tube" else ():
            yield method, token_geometry(self.model(method), "bias", self.options.seed)

    def ablations(self):
        for ablation in ("", "no-proprioception", "no-vision", "patches") if self.task == "marker" else ():
            for shift in SHIFTS:
                yield f"{shift}/{ablation or 'whole'}", self.row(shift, "paper", ablation=ablation)

    def sizes(self):
        for degrees in SIZES:
            for method in ("base", "paper", "grounded"):
                yield f"{degrees}/{method}", self.row("mixed", method, degrees=float(degrees))


PARTS = ("main", "workstations", "geometry", "ablations", "sizes")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, help="models and episodes are kept here")
    parser.add_argument("out", type=Path, help="for results.json, tables.md and the figures")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--recipe", type=Path)
    parser.add_argument("--episodes", type=int, default=400)
    parser.add_argument("--seed", type=int, default=2030)
    options = parser.parse_args()
    file = options.out / "results.json"
    results = json.loads(file.read_bytes()) if file.exists() else {}
    for part in options.parts:
        for task in options.tasks:
            for key, found in getattr(Study(task, options), part)():
                results.setdefault(part, {}).setdefault(task, {})[key] = found | {"seed": options.seed}
                write_atomically(file, json.dumps(results).encode())
    write_atomically(options.out / "tables.md", markdown_tables(results).encode())
    draw_figures(results, options.out)
