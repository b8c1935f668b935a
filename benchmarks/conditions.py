"""`sava eval` under each hard condition. Run it again with the same folder to resume, or to add episodes."""

import argparse
import json
from pathlib import Path

from sava_ros.evaluation.episode import Protocol
from sava_ros.evaluation.evaluate import evaluate
from sava_ros.model.card_file import find_model, read_card

# The condition, the shift, the trials encoded, and whether the base policy is scored too.
RUNS = [
    ("usual", "none", 0, True),
    ("probe", "mixed", 1, True),
    ("usual", "mixed", 3, False),
    ("corrupt", "mixed", 3, False),
    ("changes", "mixed", 3, False),
    ("vanishes", "mixed", 3, False),
    ("knocked", "mixed", 2, True),
    ("unfamiliar", "mixed", 1, True),
    ("unfamiliar", "none", 1, True),
    ("grippers", "mixed", 1, False),
    ("both", "bias", 1, False),
    ("usual", "bias", 21, False),
    ("usual", "encoder", 21, False),
    ("drifts", "mixed", 1, False),
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="")
    parser.add_argument("--episodes", type=int, default=400)
    parser.add_argument("--long-episodes", type=int, default=400, help="for those of over 20 trials")
    parser.add_argument("--seed", type=int, default=2028)
    options = parser.parse_args()
    model = find_model(options.model, "corn")
    for condition, shift, encode, with_base in RUNS:
        episodes = options.long_episodes if encode > 20 or condition == "drifts" else options.episodes
        for method in [read_card(model).method, *["base"] * with_base]:
            protocol = Protocol("corn", model, method, 0, encode, options.seed, condition=condition)
            scored = evaluate(protocol, shift, episodes, False, options.folder)
            print(json.dumps({key: scored[key] for key in scored if key not in ("task", "within")}), flush=True)
