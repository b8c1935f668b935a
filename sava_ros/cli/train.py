"""`sava train`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sava_ros.cli.options import Json, RecipeFile
from sava_ros.cli.output import show

if TYPE_CHECKING:
    from sava_ros.training.run import Run

Out = Annotated[Path | None, typer.Option(help="The run's folder. Default: runs/TASK.")]
TaskOverride = Annotated[str | None, typer.Option(help="Default: the recipe's, corn.")]
MethodOverride = Annotated[
    Literal["grounded", "paper", "memory", "shift-data"] | None, typer.Option(help="Default: the recipe's, grounded.")
]
SeedOverride = Annotated[int | None, typer.Option(min=0, help="Default: the recipe's, 0.")]


def open_run(out: Path | None, recipe_file: Path | None, **overrides: object) -> "Run":
    from sava_ros.training.recipe import load_recipe
    from sava_ros.training.run import Run

    recipe = load_recipe(recipe_file, **overrides)
    return Run((out or Path("runs", recipe.task)).expanduser(), recipe)


def train(
    task: TaskOverride = None,
    method: MethodOverride = None,
    seed: SeedOverride = None,
    recipe: RecipeFile = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Train a model on imported demonstrations, or else on simulated ones. Run it again to resume."""
    from sava_ros.model.card_file import read_card

    began = time.monotonic()
    model = open_run(out, recipe, task=task, method=method, seed=seed).train()
    held_out, seconds = read_card(model).held_out, round(time.monotonic() - began)
    lines = [f"held-out {name.replace('_', ' ')}: {value:g}" for name, value in held_out.items()]
    if held_out.get("rollouts") == 0:
        lines[-1] = "with no rollouts to spare, the shift errors are from demonstrations, and optimistic"
    text = "\n".join([*lines, f"model: {model} (after {seconds / 60:.0f} min)"])
    show({"model": str(model), "held_out": held_out, "seconds": seconds}, text, as_json)
