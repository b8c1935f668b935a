"""`sava collect` and `sava train`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sava_ros.cli.output import Json, show

if TYPE_CHECKING:
    from sava_ros.training.run import Run

Out = Annotated[Path | None, typer.Option(help="The run's folder. Default: runs/TASK.")]
RecipeFile = Annotated[Path | None, typer.Option("--recipe", help="A YAML file that changes the default recipe.")]
TaskOverride = Annotated[str | None, typer.Option(help="Default: the recipe's, corn.")]
MethodOverride = Annotated[Literal["grounded", "paper"] | None, typer.Option(help="Default: the recipe's, grounded.")]
SeedOverride = Annotated[int | None, typer.Option(min=0, help="Default: the recipe's, 0.")]


def _open_run(out: Path | None, recipe_file: Path | None, **overrides: object) -> "Run":
    from sava_ros.files import read_settings
    from sava_ros.training.recipe import Recipe
    from sava_ros.training.run import Run

    recipe = read_settings(recipe_file, Recipe) if recipe_file else Recipe()
    recipe = recipe.model_copy(update={name: value for name, value in overrides.items() if value is not None})
    return Run((out or Path("runs", recipe.task)).expanduser(), recipe)


def collect(
    what: Annotated[Literal["demonstrations", "rollouts"], typer.Argument()] = "demonstrations",
    task: TaskOverride = None,
    method: MethodOverride = None,
    seed: SeedOverride = None,
    recipe: RecipeFile = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Collect expert demonstrations, or rollouts under known shifts. Run it again to resume.

    Rollouts need a policy, which is trained first if the run has none.
    """
    run = _open_run(out, recipe, task=task, method=method, seed=seed)
    paths = run.demonstrations() if what == "demonstrations" else run.rollouts()
    show({"episodes": len(paths), "folder": str(paths[0].parent)}, f"{len(paths)} {what} in {paths[0].parent}", as_json)


def train(
    task: TaskOverride = None,
    method: MethodOverride = None,
    seed: SeedOverride = None,
    recipe: RecipeFile = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Train a model, collecting whatever data the run lacks. Run it again to resume."""
    from sava_ros.model.card_file import read_card

    began = time.monotonic()
    model = _open_run(out, recipe, task=task, method=method, seed=seed).train()
    held_out, seconds = read_card(model).held_out, round(time.monotonic() - began)
    lines = [f"held-out {name.replace('_', ' ')}: {value}" for name, value in held_out.items()]
    text = "\n".join([*lines, f"model: {model} (after {seconds / 60:.0f} min)"])
    show({"model": str(model), "held_out": held_out, "seconds": seconds}, text, as_json)
