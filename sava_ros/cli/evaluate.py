"""`sava eval`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sava_ros.cli.options import Json, ModelPath, Seed, ShiftSource, Task
from sava_ros.cli.output import show

CONDITION_HELP = (
    "usual, probe, corrupt, changes, vanishes, drifts, knocked, unfamiliar, grippers, both, workstation-a or -b."
)
METHOD_HELP = (
    "The model's own (grounded, paper, memory or shift-data), or a control: base, no-token, negated, oracle, direct."
)


def _row(name: str, scores: dict[str, Any]) -> str:
    def share(key: str) -> str:
        if key not in scores:
            return ""
        low, high = scores[f"{key}_interval"]
        return f"{scores[key]:6.1%} ({low:.1%} to {high:.1%})"

    return f"{name:<20}{share('steady'):<28}{share('recovery'):<28}" + " ".join(f"{r:4.0%}" for r in scores["within"])


def evaluate(
    task: Task = "corn",
    shift: ShiftSource = "mixed",
    method: Annotated[str, typer.Option(help=METHOD_HELP)] = "",
    model: ModelPath = "",
    episodes: Annotated[int | None, typer.Option(min=1, max=100_000, help="Default: 100, or all of a file.")] = None,
    trials: Annotated[int, typer.Option(min=0, max=100, help="Tries in an episode, for `within`; 0 skips it.")] = 6,
    encode: Annotated[int, typer.Option(min=0, max=100, help="Trials encoded before the `steady` one.")] = 1,
    condition: Annotated[str, typer.Option(help=CONDITION_HELP)] = "usual",
    degrees: Annotated[float, typer.Option(min=0, max=25, help="Each joint's shift is within this much.")] = 4.0,
    contexts: Annotated[int, typer.Option(min=0, help="Encode at most this many trials; 0 is no limit.")] = 0,
    seed: Seed = 0,
    instruction: Annotated[str, typer.Option(help="For a model that reads language. Default: its own.")] = "",
    controls: Annotated[bool, typer.Option("--controls", help="Run every control too, and give recovery.")] = False,
    out: Annotated[Path | None, typer.Option(help="Keep each trial here, so that a rerun resumes.")] = None,
    as_json: Json = False,
) -> None:
    """Measure success under hidden shifts, in simulation and without ROS."""
    from sava_ros.evaluation.episode import Protocol
    from sava_ros.evaluation.evaluate import evaluate as run
    from sava_ros.model.card_file import find_model, read_card

    path = find_model(model, task)
    method = method or read_card(path).method
    protocol = Protocol(task, path, method, trials, encode, seed, instruction, condition, degrees, contexts)  # type: ignore[arg-type]
    result = run(protocol, shift, episodes, controls, out)
    rows = {protocol.method: result, **result.get("controls", {})}
    rows |= {f"{name}, unshifted": scores for name, scores in result.get("unshifted", {}).items()}
    lines = [
        f"{task}, shift {shift}, {result['episodes']} episodes, with 95% intervals",
        f"{'':<20}{'steady':<28}{'recovery' if controls else '':<28}" + f"within 1 to {trials} trials" * bool(trials),
        *(_row(name, scores) for name, scores in rows.items()),
    ]
    if errors := result.get("error_degrees"):
        lines.append(f"mean error of the estimate: bias {errors['bias']}°, encoder offset {errors['offset']}°")
    if any((refused := result.get("refused", {})).values()):
        lines.append("trials refused: " + ", ".join(f"{share:.1%} of the {kind}" for kind, share in refused.items()))
    show(result, "\n".join(lines), as_json)
