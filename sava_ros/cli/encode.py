"""`sava encode` and `sava replay`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sava_ros.cli.output import Json, MappingFile, ModelPath, Task, show
from sava_ros.errors import DataError


def _describe(token: Any, causes: Any, spread: Any, robot: Any) -> tuple[dict[str, Any], list[str]]:
    import numpy as np

    from sava_ros.robot.shift import Shift

    result: dict[str, Any] = {"token": list(map(float, token)), "shift": None}
    lines = [f"token: {len(token)} numbers, of length {np.linalg.norm(token):.4f}"]
    if causes is not None:
        result["shift"] = Shift.from_causes(causes).by_joint(robot)
        lines.append(f"{'':<22}{'actuation bias':<20}encoder offset")
        for joint, values, spreads in zip(robot.joints, causes.reshape(2, -1).T, spread.reshape(2, -1).T, strict=True):
            scale, unit = (np.degrees(1), "°") if joint.unit == "rad" else (1000, " mm")
            cells = [
                f"{scale * value:+.2f} ± {scale * doubt:.2f}{unit}"
                for value, doubt in zip(values, spreads, strict=True)
            ]
            lines.append(f"{joint.name:<22}{cells[0]:<20}{cells[1]}")
    return result, lines


def encode(
    bags: Annotated[list[Path], typer.Argument(metavar="BAG...")],
    model: ModelPath = "",
    task: Task = "corn",
    mapping: MappingFile = None,
    install: Annotated[Path | None, typer.Option(help="Add them to the stopped station with this data_dir.")] = None,
    as_json: Json = False,
) -> None:
    """Turn failed trials' bags into their summed token, as the encoder node does."""
    from sava_ros.context.fusion import build_context
    from sava_ros.data.mapping import load_mapping
    from sava_ros.model.card_file import find_model
    from sava_ros.model.model_file import load_model
    from sava_ros.station import offline

    loaded = load_model(find_model(model, task))
    names = load_mapping(mapping, loaded.card.robot) if mapping else None
    encoded = offline.encode_bags(loaded, [bag.expanduser() for bag in bags], names)
    if not (evidence := [bag.evidence for bag in encoded if bag.evidence]):
        raise DataError(encoded[0].reason)
    context = build_context(loaded, evidence)
    causes, spread = (context.estimate.causes, context.estimate.spread) if context.estimate else (None, None)
    result, lines = _describe(context.token, causes, spread, loaded.card.robot)
    result["trials"] = [{"bag": str(b.path), "accepted": bool(b.evidence), "reason": b.reason} for b in encoded]
    lines += [f"{bag.path}{'' if bag.evidence else ' was left out'}: {bag.reason}" for bag in encoded if bag.reason]
    if install:
        result["installed"] = [
            trial.id for trial in offline.install(loaded, encoded, install.expanduser()).stored.trials
        ]
        lines.append(f"the context in {install} now has trials {', '.join(map(str, result['installed']))}")
    show(result, "\n".join(lines), as_json)


def replay(
    bag: Path, model: ModelPath = "", task: Task = "corn", mapping: MappingFile = None, as_json: Json = False
) -> None:
    """Play a bag through a private station that has no drivers, and print the token that it gives."""
    import numpy as np

    from sava_ros.data.mapping import load_mapping
    from sava_ros.model.card_file import find_model, read_card
    from sava_ros.nodes.replay import replay as play

    robot = read_card(path := find_model(model, task)).robot
    token = play(bag.expanduser(), path, load_mapping(mapping, robot))
    if token.refusal:
        raise DataError(token.refusal)
    causes = np.append(token.bias, token.offset) if token.joint_names else None
    result, lines = _describe(token.token, causes, np.append(token.bias_std, token.offset_std), robot)
    show(result, "\n".join(lines), as_json)
