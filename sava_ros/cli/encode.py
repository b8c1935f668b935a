"""`sava encode` and `sava replay`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sava_ros.cli.options import ExportFile, Json, MappingFile, ModelPath, Task
from sava_ros.cli.output import show
from sava_ros.errors import DataError


def _describe(token: Any, estimate: Any, robot: Any) -> tuple[dict[str, Any], list[str]]:
    import numpy as np

    result: dict[str, Any] = {"token": list(map(float, token)), "shift": None}
    lines = [f"token: {len(token)} numbers, of length {np.linalg.norm(token):.4f}"]
    if estimate:
        result |= estimate.as_json(robot)
        lines += estimate.table(robot)
    return result, lines


def encode(
    bags: Annotated[list[Path], typer.Argument(metavar="BAG...")],
    model: ModelPath = "",
    task: Task = "corn",
    mapping: MappingFile = None,
    install: Annotated[Path | None, typer.Option(help="Add them to the stopped station with this data_dir.")] = None,
    export: ExportFile = None,
    as_json: Json = False,
) -> None:
    """Turn trials' bags, oldest first, into their summed token, as the encoder node does."""
    from sava_ros.cli.context import export_estimate
    from sava_ros.context.fusion import build_context
    from sava_ros.data.mapping import load_mapping
    from sava_ros.model.card_file import find_model, require_context
    from sava_ros.model.model_file import load_model
    from sava_ros.station import offline

    loaded = load_model(find_model(model, task))
    require_context(loaded.card)
    names = load_mapping(mapping, loaded.card.robot) if mapping else None
    encoded = offline.encode_bags(loaded, [bag.expanduser() for bag in bags], names)
    if not any(bag.was_read for bag in encoded):
        raise DataError(encoded[0].reason)
    context = build_context(loaded, evidence := [bag.evidence for bag in encoded if bag.evidence])
    estimate = context.estimate if evidence else None
    result, lines = _describe(context.token, estimate, loaded.card.robot)
    if export:
        export_estimate(estimate, loaded.card.robot, export)
    result["trials"] = [{"bag": str(b.path), "accepted": bool(b.evidence), "reason": b.reason} for b in encoded]
    lines += [f"{bag.path}{'' if bag.evidence else ' was left out'}: {bag.reason}" for bag in encoded if bag.reason]
    if install:
        result["installed"] = list(offline.install(loaded, encoded, install.expanduser()).memory.trials(loaded))
        lines.append(f"the context in {install} now has trials {', '.join(map(str, result['installed']))}")
    show(result, "\n".join(lines), as_json)


def replay(
    bag: Path, model: ModelPath = "", task: Task = "corn", mapping: MappingFile = None, as_json: Json = False
) -> None:
    """Play a bag through a private station that has no drivers, and print the token that it gives."""
    from sava_ros.context.estimate import Estimate
    from sava_ros.data.mapping import load_mapping
    from sava_ros.model.card_file import find_model, read_card
    from sava_ros.nodes.clients.replay import replay as play

    robot = read_card(path := find_model(model, task)).robot
    token = play(bag.expanduser(), path, load_mapping(mapping, robot))
    if token.refusal:
        raise DataError(token.refusal)
    result, lines = _describe(token.token, Estimate.in_token(token), robot)
    show(result, "\n".join(lines), as_json)
