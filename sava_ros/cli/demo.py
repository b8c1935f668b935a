"""`sava demo`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from sava_ros.cli.options import Json, ModelPath, Seed, ShiftSource, Task
from sava_ros.cli.output import note, show

# Most shifts miss by a centimetre, which is hard to see. This one leaves the corn behind.
PLAIN_FAILURE_SEED = 4


def demo(
    task: Task = "corn",
    shift: ShiftSource = "mixed",
    seed: Seed = PLAIN_FAILURE_SEED,
    model: ModelPath = "",
    trials: Annotated[int, typer.Option(min=1, max=6, help="Give up after this many.")] = 6,
    out: Annotated[Path, typer.Option(help="The folder for the report and the bags.")] = Path("sava_demo"),
    as_json: Json = False,
) -> None:
    """Watch a miscalibrated robot fail, be told so, and succeed, on a private ROS graph."""
    from sava_ros.context.estimate import Estimate
    from sava_ros.evaluation.report.page import write_report
    from sava_ros.model.card_file import find_model, read_card, require_robot
    from sava_ros.nodes.clients.private_station import private_station
    from sava_ros.robot.description import load_robot
    from sava_ros.robot.shift import episode_shifts
    from sava_ros.sim.simulation import find_task

    robot = load_robot(find_task(task).robot)
    hidden = episode_shifts(shift, robot, seed, 1)[0]
    require_robot(read_card(find_model(model, task)), robot)
    out = out.expanduser().absolute()
    out.mkdir(parents=True, exist_ok=True)
    store, watched = Path(tempfile.mkdtemp(prefix="station_", dir=out)), []
    say = note if as_json else print
    note(f"Starting the simulator, policy, recorder and encoder, with a hidden shift ({shift})")
    with private_station(store, task=task, robot=robot.name, shift=shift, seed=seed, model=model) as operator:
        for number in range(1, trials + 1):
            watched.append(trial := operator.run_trial())
            say(f"trial {number}: {trial.verdict}")
            if trial.success:
                break
            say(f"  report_failure: the new token was live in {trial.token_seconds:.2f} s")
        estimate = Estimate.in_token(operator.token)
    note("Rendering the report")
    page = write_report(out, task, robot, watched, hidden.causes, estimate.causes if estimate else None)
    result = {
        "trials": [
            {"success": trial.success, "bag": str(trial.bag), "miss": trial.miss, "token_seconds": trial.token_seconds}
            for trial in watched
        ],
        "true_shift": hidden.by_joint(robot),
        "estimated_shift": estimate and estimate.shift.by_joint(robot),
        "report": str(page),
    }
    show(result, f"report: {page}", as_json)
