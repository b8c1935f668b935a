"""`sava collect`."""

from typing import Annotated, Literal

import typer

from sava_ros.cli.data import IMPORTED_FRAME_HZ
from sava_ros.cli.options import Json, Namespace, RecipeFile, RobotName, TimeLimit, Unattended
from sava_ros.cli.output import show
from sava_ros.cli.train import MethodOverride, Out, SeedOverride, TaskOverride, open_run
from sava_ros.errors import ConfigError


def collect(
    what: Annotated[Literal["demonstrations", "rollouts"], typer.Argument()] = "demonstrations",
    task: TaskOverride = None,
    method: MethodOverride = None,
    seed: SeedOverride = None,
    recipe: RecipeFile = None,
    out: Out = None,
    live: Annotated[
        int, typer.Option(min=0, metavar="COUNT", help="Collect up to this many on a running station.")
    ] = 0,
    namespace: Namespace = "/sava",
    robot: RobotName = "piper",
    instruction: Annotated[str, typer.Option(help="What live demonstrations show.")] = "",
    degrees: Annotated[float, typer.Option(min=0, help="Live rollouts shift each joint by up to this much.")] = 3.0,
    time_limit: TimeLimit = 0.0,
    unattended: Unattended = False,
    as_json: Json = False,
) -> None:
    """Collect demonstrations, or rollouts under known shifts. Run it again to resume.

    In the simulator, rollouts need a policy, which is trained first if the run has none. With --live,
    demonstrations are teleoperated, and rollouts are those of the station's model.
    """
    from sava_ros.training.own_data.source import SOURCE_FILE, examples_in

    if live:
        from sava_ros.nodes.clients.collection import collect_demonstrations, collect_rollouts
        from sava_ros.nodes.clients.live_trials import LiveTrials
        from sava_ros.robot.description import load_robot
        from sava_ros.training.own_data.importing import Importer
        from sava_ros.training.recipe import load_recipe

        if out is None:
            raise ConfigError("--live needs --out, the run's folder")
        out, described, size = out.expanduser(), load_robot(robot), load_recipe(recipe).architecture.image_size
        if what == "demonstrations" and not (instruction or (out / SOURCE_FILE).exists()):
            raise ConfigError("give --instruction: what the demonstrations show")
        with LiveTrials(namespace, unattended) as station:
            station.check_station()
            if what == "rollouts":
                folder = collect_rollouts(station, out, live, degrees, seed or 0, time_limit)
            else:
                importer = Importer(out, described, size, IMPORTED_FRAME_HZ, instruction)
                folder = collect_demonstrations(station, importer, described, out, live, time_limit)
        count = len(examples_in(folder))
    elif out and (out.expanduser() / SOURCE_FILE).exists():
        raise ConfigError(f"{out} has imported demonstrations, so it collects on a station: add --live COUNT")
    else:
        run = open_run(out, recipe, task=task, method=method, seed=seed)
        if not (paths := run.demonstrations() if what == "demonstrations" else run.rollouts()):
            raise ConfigError("the recipe asks for no rollouts")
        count, folder = len(paths), paths[0].parent
    show({"episodes": count, "folder": str(folder)}, f"{count} {what} in {folder}", as_json)
