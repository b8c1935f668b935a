"""`sava eval` under each hard condition. Run it again with the same folder to resume, or to add episodes."""

import argparse
import json
from pathlib import Path

from sava_ros.evaluation.episode import Protocol
from sava_ros.evaluation.evaluate import evaluate
from sava_ros.model.card_file import find_model, read_card

# The condition, the shift, the trials encoded, and whether the base policy is scored too.
RUNS = {
    "unshifted": ("usual", "none", 0, True),
    "probe": ("probe", "mixed", 1, True),
    "clean": ("usual", "mixed", 3, False),
    "corrupt": ("corrupt", "mixed", 3, False),
    "changes": ("changes", "mixed", 3, False),
    "vanishes": ("vanishes", "mixed", 3, False),
    "knocked": ("knocked", "mixed", 2, True),
    "unfamiliar": ("unfamiliar", "mixed", 1, True),
    "unfamiliar-unshifted": ("unfamiliar", "none", 1, True),
    "reports-bias": ("usual", "bias", 21, False),
    "reports-encoder": ("usual", "encoder", 21, False),
    "drifts": ("drifts", "mixed", 1, False),
    "grippers": ("grippers", "mixed", 1, False),
    "both": ("both", "bias", 1, False),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument("--model", default="")
    parser.add_argument("--episodes", type=int, default=400)
    parser.add_argument("--seed", type=int, default=2029)
    options = parser.parse_args()
    model = find_model(options.model, "corn")
    trained = read_card(model).method
    for name in options.only:
        condition, shift, encode, with_base = RUNS[name]
        # Both methods start from one base policy.
        for method in [trained, *["base"] * (with_base and trained == "grounded")]:
            protocol = Protocol("corn", model, method, 0, encode, options.seed, condition=condition)
            scored = evaluate(protocol, shift, options.episodes, False, options.folder)
            print(json.dumps({"name": name} | scored), flush=True)
