"""The paper's tables and figures, from training to JSON. Run it again with the same folders to resume."""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import get_args

from figures import draw_figures, markdown_tables

from sava_ros.evaluation.episode import CONTROLS, Protocol
from sava_ros.evaluation.evaluate import run_episodes
from sava_ros.evaluation.geometry import token_geometry
from sava_ros.evaluation.hardship import WORKSTATIONS
from sava_ros.evaluation.scores import recovery, score
from sava_ros.files import write_atomically
from sava_ros.model.card import Ablation
from sava_ros.model.card_file import find_model, model_identity, read_card
from sava_ros.robot.shift import episode_shifts
from sava_ros.sim.simulation import TASKS
from sava_ros.training.recipe import load_recipe
from sava_ros.training.run import Run

SHIFTS, TRIES = ("bias", "encoder"), 6
SIZES = (1, 2, 4, 6, 8, 10, 12)
# The method, then the trials before the steady one, and the most that are ever encoded.
# A row that encodes a trial comes before one that only needs its outcome, so that it runs once.
ROWS = {
    **{f"{method}, ensemble": (method, TRIES, 0) for method in ("grounded", "paper")},
    **{f"{method}, one context": (method, 1, 1) for method in ("grounded", "paper")},
    **{method: (method, 1, 0) for method in ("memory", "shift-data", "direct", "oracle", "no-token", "base")},
}


class Study:
    """Of one task. Each part yields its rows' names, with what measures them."""

    def __init__(self, task, options):
        self.task, self.options, self.episodes = task, options, cache(self._episodes)

    def model(self, method, ablation=""):
        """A baseline is trained when it is first needed."""
        method = "grounded" if method in CONTROLS else method
        if method == "grounded" and not self.options.recipe:
            return find_model(None, self.task)
        recipe = load_recipe(self.options.recipe, task=self.task, method=method, ablation=ablation)
        run = Run(self.options.runs / self.task, recipe)
        if not self.options.recipe:
            run.adopt_base(find_model(None, self.task))
        return run.train()

    def _episodes(self, shift, protocol):
        robot = read_card(protocol.model).robot
        shifts = episode_shifts(shift, robot, protocol.seed, self.options.episodes, protocol.degrees)
        (outcomes,) = run_episodes([(protocol, shifts)], self.options.runs / "trials")
        if protocol.trials:  # the paper's measure takes the steady trial's place
            return [replace(outcome, steady=outcome.first_success is not None) for outcome in outcomes]
        return outcomes

    def row(self, shift, method, encode=1, trials=0, ablation="", **settings):
        model = self.model(method, ablation)
        protocol = Protocol(self.task, model, method, trials, encode, self.options.seed, **settings)
        base = replace(protocol, model=self.model("base"), method="base", contexts=0)
        outcomes, calibrated = self.episodes(shift, protocol), replace(base, condition="usual")
        found = {"model": model_identity(model), "episodes": len(outcomes)} | score(outcomes, trials)
        if shift == "none" and not settings:
            return found
        return found | recovery(outcomes, self.episodes(shift, base), self.episodes("none", calibrated))

    def steady(self):
        for method in ("grounded", "no-token", "base"):
            yield f"none/{method}", partial(self.row, "none", method)
        for (name, (method, encode, contexts)), shift in product(ROWS.items(), SHIFTS):
            yield f"{shift}/{name}", partial(self.row, shift, method, encode, contexts=contexts)

    def tries(self):
        yield "none/base", partial(self.row, "none", "base", trials=TRIES)
        for (name, (method, _, contexts)), shift in product(ROWS.items(), SHIFTS):
            if method == "base" or method not in CONTROLS:
                yield f"{shift}/{name}", partial(self.row, shift, method, trials=TRIES, contexts=contexts)

    def workstations(self):
        for station, method in product(WORKSTATIONS, ("grounded", "paper", "base")) if self.task == "ring" else ():
            yield f"{station}/{method}", partial(self.row, "none", method, encode=2, condition=station)

    def geometry(self):
        for method in ("paper", "grounded") if self.task == "tube" else ():
            yield method, lambda method=method: token_geometry(self.model(method), self.options.seed)

    def ablations(self):
        for ablation, shift in product(get_args(Ablation), SHIFTS) if self.task == "marker" else ():
            yield f"{shift}/paper, {ablation or 'whole'}", partial(self.row, shift, "paper", ablation=ablation)

    def sizes(self):
        for degrees, method in product(SIZES, ("grounded", "paper", "base")):
            yield f"{degrees}/{method}", partial(self.row, "mixed", method, degrees=float(degrees))


PARTS = ("steady", "tries", "workstations", "geometry", "ablations", "sizes")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, help="baselines and trials are kept here")
    parser.add_argument("out", type=Path, help="for the JSON, tables.md and the figures")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rows", default="", help="only those whose names have this regular expression")
    parser.add_argument("--recipe", type=Path, help="train every model by it, the default ones too")
    parser.add_argument("--episodes", type=int, default=400)
    parser.add_argument("--seed", type=int, default=2030)
    options = parser.parse_args()
    for task in options.tasks:
        study, file = Study(task, options), options.out / f"{task}.json"
        for part in options.parts:
            for key, measure in getattr(study, part)():
                if re.search(options.rows, key):
                    found = measure() | {"seed": options.seed}
                    results = json.loads(file.read_bytes()) if file.exists() else {}
                    results.setdefault(part, {})[key] = found
                    write_atomically(file, json.dumps(results).encode())
    by_part = defaultdict(dict)
    for task in TASKS:
        if (file := options.out / f"{task}.json").exists():
            for part, rows in json.loads(file.read_bytes()).items():
                by_part[part][task] = rows
    write_atomically(options.out / "tables.md", markdown_tables(by_part).encode())
    draw_figures(by_part, options.out)
